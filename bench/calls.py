"""Reading a trace's calls: its frames, and what each draw was drawn into and with."""
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

DRAWS = r"gl(Multi)?Draw(Range)?(Arrays|Elements)\w*|glDispatchCompute\w*|glEnd"
FILLS = r"glClear|glClearBuffer[fiu]+v?|glBlitFramebuffer\w*|glBegin"
POINTERS = r"gl\w+Pointer\w*"  # apitrace stores a client array again before each draw
CONTEXTS = r"eglCreateContext"
BINDINGS = r"glBindFramebuffer\w*|glUseProgram\w*"
SWAPS = r"glXSwapBuffers|eglSwapBuffers"
CALL = re.compile(r"^(\d+) (?:@\d+ )?(\w+)\((.*)\)( = NULL)?", re.MULTILINE)


@dataclass
class Rendering:
    """A draw or dispatch; or a clear, a blit or a client array."""
    call: int
    framebuffer: int
    program: int | None  # 0 is fixed function; None for what is no draw


@dataclass
class Frame:
    renderings: list[Rendering] = field(default_factory=list)
    refused_contexts: list[int] = field(default_factory=list)
    swap: int = 0

    def draws(self) -> list[Rendering]:
        return [each for each in self.renderings if each.program is not None]


def read_frames(trace: Path) -> list[Frame]:
    """The whole frames so far; the trace may still be growing."""
    wanted = "|".join([DRAWS, FILLS, POINTERS, CONTEXTS, BINDINGS, SWAPS])
    dump = subprocess.run(["apitrace", "dump", "--color=never", "--arg-names=no", f"--grep=^({wanted})$", trace],
                          capture_output=True, text=True)
    frames, framebuffer, program = [Frame()], 0, 0
    for number, name, arguments, refused in CALL.findall(dump.stdout):
        if name.startswith("glUseProgram"):
            program = int(arguments)
        elif name.startswith("glBindFramebuffer"):
            if "READ" not in arguments:
                framebuffer = int(arguments.split()[-1])
        elif re.fullmatch(SWAPS, name):
            frames[-1].swap = int(number)
            frames.append(Frame())
        elif name == CONTEXTS:
            frames[-1].refused_contexts += [int(number)] * bool(refused)
        elif "Pointer" not in name or "blob(" in arguments:
            frames[-1].renderings.append(Rendering(int(number), framebuffer,
                                                   program if re.fullmatch(DRAWS, name) else None))
    return frames[:-1]
