"""Write gl_save_NAME, which records a command in a display list, and the function that runs it from there.

usage: lists.py GL_XML OUTPUT_H OUTPUT_C
"""
import re
import sys
from pathlib import Path

from entries import INSIDE_BEGIN
from registry import Command, Parameter, Registry, write_if_changed

# OpenGL 3.3 compatibility, section 5.5.1, by what is left. Vertex attributes are recorded by gl_legacy_attrib().
LISTABLE = re.compile(
    r"Accum|ActiveTexture|AlphaFunc|(Begin|End)(Query|ConditionalRender|TransformFeedback)|QueryCounter|Bitmap|"
    r"(Begin|End)QueryIndexed|MinSampleShading|"
    r"Bind(Texture|Sampler|TransformFeedback)|(Pause|Resume)TransformFeedback|BlitFramebuffer|CallList|ClampColor|"
    r"Blend(Color|Barrier|(Equation|Func)(Separate)?i?)|ClipControl|"
    r"Clear(Accum|Color|Depthf?|Index|Stencil|Buffer(fi|u?[fi]v))?|"
    r"ClipPlane|ColorMaski?|ColorMaterial|(Compressed|Copy)?Tex(Sub)?Image[123]D|CopyPixels|CullFace|"
    r"Depth(Func|Mask|Rangef?)|(Disable|Enable)i?|Draw(Buffers?|Pixels|TransformFeedback)|Eval\w+\d([fd]v?)?|"
    r"FrontFace|Frustum|Hint|IndexMask|(Init|Load|Push|Pop)Names?|Line(Stipple|Width)|ListBase|LoadIdentity|LogicOp|"
    r"(Load|Mult)(Transpose)?Matrix[fd]|MapGrid[12][fd]|MatrixMode|Ortho|PassThrough|PixelMap(f|ui|us)v|"
    r"PixelTransfer[fi]|PixelZoom|PointSize|Polygon(Mode|Offset|OffsetClamp|Stipple)|(Push|Pop)(Attrib|Matrix)|"
    r"(Fog|Light|LightModel|Material|TexEnv|TexGen|(Point|Tex|Sampler)ParameterI?)u?[fid]v?|PrimitiveRestartNV|"
    r"ProvokingVertex|(RasterPos[234]|WindowPos[23]|Rect)[sifd]v?|ReadBuffer|(Rotate|Scale|Translate)[fd]|"
    r"Sample(Coverage|Maski)|Scissor|ShadeModel|Stencil(Func|Mask|Op)(Separate)?|TextureBarrier|UseProgram|Viewport|"
    r"Matrix(Load|Mult|Rotate|Scale|Translate|Frustum|Ortho|Push|Pop)\w*EXT|BindMultiTextureEXT|"
    r"(Compressed|Copy)?(Texture|MultiTex)((Sub)?Image[123]D|(Env|Gen|ParameterI?)u?[fid]v?)EXT|"
    r"PatchParameter(i|fv)|DrawTransformFeedback\w+|(Viewport|Scissor|DepthRange)(Indexedf?v?|Arrayv)|"
    r"NamedProgram(String|LocalParameter(4[fd]v?|s4fv))EXT|"
    r"BindProgramARB|ProgramStringARB|Program(Env|Local)Parameter(4[fd]v?ARB|s4fvEXT)|BindFragmentShaderATI|"
    r"SetFragmentShaderConstantATI|"
    r"ActiveStencilFaceEXT|StencilFuncSeparateATI|WindowPos4[sifd]v?MESA|"
    r"(Program)?Uniform([1-4](f|i|ui|d)v?|Matrix[234x]+[fd]v)|VertexAttribL[1-4]dv?|"
    r"Uniform(BlockBinding|Subroutinesuiv)|"
    r"BindImageTexture|DispatchCompute|MemoryBarrier(ByRegion)?|"
    r"UseProgramStages|WaitSync")
RECORDED_BY_HAND = re.compile(r"Begin|End|ArrayElement|CallLists|Map[12][fd]|"
                              r"(Multi)?Draw(Arrays|(Range)?Elements(BaseVertex)?)|MultiModeDraw\w+IBM")
EXTENT = ["width", "height", "depth"]
UNPACKED = re.compile(r"Bitmap|DrawPixels|PolygonStipple|PixelMap|(Compressed)?(Tex|Texture|MultiTex)(Sub)?Image")


def call(command: Command, arguments: list[str]) -> str:
    return f"gl_{command.name}({', '.join(['ctx', *arguments])});"


def data_size(command: Command, pointer: Parameter) -> str:
    """A C expression for the bytes that the pointer argument refers to."""
    if "imageSize" in command.arguments():
        return "MAX(imageSize, 0)"
    if command.name.endswith("Arrayv"):
        numbers = 2 if command.name.startswith("DepthRange") else 4
        return f"(count > 0 && count <= MAX_VIEWPORTS ? count : 0) * {numbers} * sizeof *{pointer.name}"
    if pointer.length.startswith("COMPSIZE"):
        selector = "pname" if "pname" in command.arguments() else "buffer"
        return f"legacy_parameter_count({selector}) * sizeof *{pointer.name}"
    factors = [f"(uint64_t)MAX({factor}, 0)" for factor in pointer.length.split("*")]
    return " * ".join([*factors, f"sizeof *{pointer.name}"])


def unpacked_copy(command: Command, pointer: Parameter) -> str:
    """A C expression for a copy of an image, which may come from the unpack buffer."""
    names = command.arguments()
    sizes = ["32", "32"] if command.name == "PolygonStipple" else [each for each in EXTENT if each in names]
    if "imageSize" in names or not sizes:
        return f"gl_copy_client_bytes(ctx, {data_size(command, pointer)}, {pointer.name})"
    extent = ", ".join(sizes + ["1"] * (3 - len(sizes)))
    layout = "format, type" if "type" in names else "GL_COLOR_INDEX, GL_BITMAP"
    copy = f"gl_copy_client_pixels(ctx, {len(sizes)}, (struct gl_extent){{ {extent} }}, {layout}, {pointer.name})"
    # A texture of an impossible size raises its error when the list runs, and reads no pixels.
    fits = " && ".join(f"{each} <= GL_SIZE_LIMIT + 2" for each in sizes)
    return f"{fits} ? {copy} : NULL" if "Tex" in command.name else copy


def recorder(command: Command) -> list[str]:
    name = command.name
    if re.fullmatch("Rect.v", name):
        return [command.signature("gl_save_"), "{ gl_save_Rectf(ctx, v1[0], v1[1], v2[0], v2[1]); }"]

    pointer = next((each for each in command.parameters if each.type.endswith("*")), None)
    image = pointer if UNPACKED.match(name) else None
    values = {each.name: each.name for each in command.parameters if each != pointer}
    members = [f"{each.type} {each.name};" for each in command.parameters if each != pointer or image]
    replay = [call(command, ["data" if each == pointer and not image else f"saved->{each.name}"
                             for each in command.parameters])]
    if image:
        values[image.name] = f"list_keep(ctx, {unpacked_copy(command, image)})"
        swap = "list_swap_unpacking(ctx, &plain);"
        replay = ["struct list_unpacking plain = { .packing.alignment = 1 };", swap, *replay, swap]
    if not INSIDE_BEGIN.match(name):
        replay.insert(0, "if (!list_admit(ctx)) return;")

    data = f"{pointer.name}, {data_size(command, pointer)}" if pointer and not image else "NULL, 0"
    record = [f"struct saved_{name} saved = {{ {', '.join(f'.{key} = {value}' for key, value in values.items())} }};",
              f"list_record(ctx, run_{name}, &saved, sizeof saved, {data});"]
    if re.match("(Compressed)?(Tex|Texture|MultiTex)Image", name):
        record.insert(0, "if (list_is_proxy(ctx, target)) { if (!ctx->compile_and_execute && list_admit(ctx)) "
                      f"{call(command, command.arguments())} return; }}")

    return [f"struct saved_{name} {{ {' '.join(members)} }};",
            f"static void run_{name}(struct gl_context *ctx, const void *arguments, const void *data)", "{",
            f"    UNUSED const struct saved_{name} *saved = arguments;", *(f"    {line}" for line in replay), "}",
            command.signature("gl_save_"), "{", *(f"    {line}" for line in record), "}"]


def declarations(registry: Registry) -> list[str]:
    return ["#pragma once", '#include "gl/api.h"',
            *(each.signature("gl_save_").replace("\n", " ") + ";" for each in registry.commands.values()
              if LISTABLE.fullmatch(each.name) or RECORDED_BY_HAND.fullmatch(each.name))]


def recorders(registry: Registry) -> list[str]:
    return ['#include "gl/legacy/list.h"', '#include "gl/pixel/pixels.h"',
            *(line for each in registry.commands.values() if each.alias == each.name and LISTABLE.fullmatch(each.name)
              for line in recorder(each))]


if __name__ == "__main__":
    gl_xml = Registry(Path(sys.argv[1]))
    write_if_changed(Path(sys.argv[2]), declarations(gl_xml))
    write_if_changed(Path(sys.argv[3]), recorders(gl_xml))
