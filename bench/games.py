"""The games and engines whose frames are replayed: how each starts straight into its scene, and how that is known."""
from dataclasses import dataclass, field

WIDTH, HEIGHT = 400, 300


@dataclass(frozen=True)
class Game:
    command: str  # split as a shell would, and run in a new home folder
    least_draws: int  # a frame with fewer draws is a menu or a loading screen
    settling_frames: int = 2  # frames of the scene that pass before the kept ones
    files: dict[str, str] = field(default_factory=dict)  # what the home folder holds
    api: str = "gl"
    keeps_loading_draws: bool = True  # those into textures that the kept frames do not draw again


# With compression on, the game leaves the sky's encoding to the driver, and no two drivers' pictures agree.
SUPERTUXKART = Game(
    f"/usr/games/supertuxkart --screensize={WIDTH}x{HEIGHT} --windowed --no-sound --race-now --track=sandtrack "
    "--numkarts=4 --seed=1 --profile-time=600 --anisotropic=0 --disable-hd-textures --disable-texture-compression "
    "--enable-dynamic-lights --shadows=512 --enable-ssao --disable-ibl --enable-glow --enable-bloom "
    "--enable-light-shaft --enable-dof --enable-mlaa",
    least_draws=150, settling_frames=10,
    keeps_loading_draws=False,  # it filters the sky for minutes, even when nothing reflects it
    files={".config/supertuxkart/config-0.10/config.xml":
           '<stkconfig version="8"><enable_internet value="2"/><Video max_texture_size="256"/></stkconfig>'})

MINETEST = Game(
    "/usr/games/minetest --go --world world --config minetest.conf",
    least_draws=500, settling_frames=15,
    files={
        "minetest.conf": f"""
            screen_w = {WIDTH}
            screen_h = {HEIGHT}
            enable_dynamic_shadows = true
            shadow_map_texture_size = 512
            shadow_update_frames = 1
            enable_waving_leaves = true
            enable_waving_plants = true
            enable_waving_water = true
            viewing_range = 60
            fps_max = 4
            fps_max_unfocused = 4
            fixed_map_seed = 1
            world_start_time = 9000
            enable_sound = false
            hud_scaling = 0.5
            bind_address = 127.0.0.1
            serverlist_url =
            update_information_url =
            contentdb_url =
            """,
        "world/world.mt": "gameid = minetest\n",
        "world/worldmods/scene/init.lua": """
            minetest.register_on_joinplayer(function(player)
                player:set_lighting({shadows = {intensity = 0.5}})
                player:set_physics_override({gravity = 0})
                player:set_pos(vector.add(player:get_pos(), {x = 0, y = 6, z = 0}))
                player:set_look_vertical(0.4)
            end)
            """})

OPENARENA = Game(
    f"/usr/games/openarena +set r_mode -1 +set r_customwidth {WIDTH} +set r_customheight {HEIGHT} +set r_fullscreen 0 "
    "+set net_enabled 0 +set cl_motd 0 +set s_initsound 0 +set con_notifytime 0 +set com_maxfps 20 "
    "+devmap oa_dm4 +wait 10 +setviewpos -64 -232 -72 0",
    least_draws=30, settling_frames=60)

WARZONE = Game(
    "/usr/games/warzone2100 --configdir=. --window --resolution=640x480 --nosound --shadows --gfxbackend=opengl "
    "--game=FASTPLAY",
    least_draws=150, settling_frames=30,
    files={"config": "[General]\ntextureSize=256\nUPnP=0\nvsync=0\n"})

ZERO_AD = Game(
    f"/usr/games/pyrogenesis -quickstart -nosound -xres={WIDTH} -yres={HEIGHT} -autostart-disable-replay "
    "-autostart=skirmishes/acropolis_bay_2p -autostart-civ=1:athen -autostart-civ=2:spart",
    least_draws=200,
    files={".config/0ad/config/user.cfg": """
        windowed = "true"
        pauseonfocusloss = "false"
        rendererbackend = "gl"
        shadows = "true"
        shadowpcf = "true"
        shadowquality = "-1"
        postproc = "true"
        textures.quality = "0"
        textures.maxanisotropy = "1"
        userreport.enabledversion = "0"
        """})

MPV = Game(
    f"mpv --no-config --vo=gpu --gpu-context=x11egl --gpu-sw --no-osc --geometry={WIDTH}x{HEIGHT} --framedrop=no "
    "--profile=gpu-hq --scale=ewa_lanczos --cscale=ewa_lanczos --fbo-format=rgba16f "
    "av://lavfi:mandelbrot=size=320x240:rate=5,format=yuv420p",
    least_draws=3, api="egl")

GAMES = {"0ad": ZERO_AD, "minetest": MINETEST, "mpv": MPV, "openarena": OPENARENA, "supertuxkart": SUPERTUXKART,
         "warzone2100": WARZONE}
