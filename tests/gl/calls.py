"""Write the table of calls.h: every command that ivy offers, with what each argument may be.

usage: calls.py GL_XML EXTENSIONS_C OUTPUT_C
"""
import re
import sys
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "src/gl/generate"))
from entries import offered_extensions  # noqa: E402
from registry import VERSIONS, Registry, write_if_changed  # noqa: E402

# These would call a wild pointer, take a number for one, or print.
LEFT_OUT = re.compile(r"DebugMessageCallback|EGLImage|VertexArray\w+OffsetEXT")
# Numbers that say how much memory a call touches, or how long it works.
EXTENT = re.compile(r"n|count|(u|v|mode)?stride|[uv]?order|\w*[sS]ize|len(gth)?|width|height|depth|first|basevertex|"
                    r"(instance|prim|draw|uniform|max)[cC]ount|maxLength|[ij][12]|i")
NAME = re.compile(r"buffer|texture|program|shader|id|sampler|(frame|render)buffer|array|list|name|\w*[oO]bj")
# The registry's groups are patchy, so some arguments draw from several.
GROUPS = {
    "VALUE": "TextureWrapMode TextureMinFilter TextureEnvMode TextureEnvParameter TextureGenMode FogMode "
             "TextureCompareMode TextureSwizzle DepthFunction LightModelColorControl FogCoordinateSource",
    "InternalFormat": "InternalFormat SizedInternalFormat",
    "GetPName": "GetPName EnableCap",
    "TextureParameterName": "TextureParameterName GetTextureParameter",
}
POINTERS = {"GLfloat": "FLOATS", "GLdouble": "DOUBLES", "GLchar": "STRING", "GLcharARB": "STRING"}


def offered_enumerants(registry, extensions):
    owners = [each for each in registry.root.findall("feature")
              if float(each.get("number")) <= VERSIONS.get(each.get("api"), 0)]
    owners += [each for each in registry.root.findall("extensions/extension") if each.get("name") in extensions]
    names = {enum.get("name") for each in owners for enum in each.findall("require/enum")}
    groups = defaultdict(set)
    for enum in registry.root.findall("enums/enum"):
        if enum.get("name") in names and int(enum.get("value"), 0) < 1 << 32:
            for group in ["ANY", *enum.get("group", "").split(",")]:
                groups[group].add(int(enum.get("value"), 0))
    return {group: set().union(*(groups[each] for each in GROUPS.get(group, group).split()))
            for group in [*groups, *GROUPS] if group}


def pointer_kind(command, parameter):
    if parameter.type.count("*") == 2 and "const" in parameter.type:
        return "STRINGS" if "char" in parameter.type else "INDEX_LISTS"
    if "const" not in parameter.type:
        return "PACKED" if re.search("Pixel|Tex.*Image|Stipple", command.name) else "OUT"
    if re.search("Pointer|Interleaved", command.name):
        return "VERTICES"
    if parameter.name == "indices" and "Draw" in command.name:
        return "INDICES"
    if re.search("Pixel|Tex.*Image|Stipple|Bitmap", command.name) and not command.name.startswith("Clear"):
        return "UNPACKED"
    if parameter.type == "const void *":
        return "BYTES"
    if re.match("param|bufs|attachments", parameter.name) and parameter.type.split()[1] not in POINTERS:
        return "ENUMS"
    return POINTERS.get(parameter.type.split()[1], "SIZES")


def kind_of(command, parameter):
    has_pointer = any("*" in each.type for each in command.parameters)
    if "*" in parameter.type:
        return pointer_kind(command, parameter)
    if parameter.type == "GLenum" or parameter.name == "internalformat":
        return "ENUM"
    if command.name.startswith("PixelStore"):
        return "SIZE"
    if EXTENT.fullmatch(parameter.name) and not re.match("GL(float|double)", parameter.type):
        bounded = (has_pointer and not re.match("Tex(Sub)?Image", command.name)) or re.search(
            "Draw|Eval|ArrayElement", command.name)
        return "SIZE" if bounded else "INTEGER"
    if parameter.type in ("GLuint", "GLhandleARB") and NAME.fullmatch(parameter.name):
        return "NAME"
    if parameter.name in ("param", "value"):
        return "VALUE"
    return {"GLbitfield": "BITS", "GLsync": "SYNC", "GLboolean": "BOOLEAN", "GLfloat": "NUMBER",
            "GLdouble": "NUMBER"}.get(parameter.type, "INTEGER")


def caller(name, types):
    """A function that passes an array of arguments as a command with these types takes them."""
    values = [f"({each})arguments[{i}].{'number' if each in ('GLfloat', 'GLdouble') else 'integer'}"
              for i, each in enumerate(types)]
    return (f"static void {name}(void (*function)(void), const struct argument *arguments) "
            f"{{ ((void (*)({', '.join(types) or 'void'}))function)({', '.join(values)}); }}")


def generate(registry, extensions):
    groups, callers, rows = offered_enumerants(registry, extensions), {}, []
    apis = defaultdict(set)
    for command in registry.commands.values():
        apis[command.alias] |= command.apis
    elements = {each[0].findtext("name")[2:]: each for each in registry.root.findall("commands/command")}
    used = {"ANY", "VALUE"}
    for name in sorted(name for name in apis if apis[name] and not LEFT_OUT.match(name)):
        command, parameters = registry.commands[name], []
        for parameter, element in zip(command.parameters, elements[name].findall("param")):
            kind, group = kind_of(command, parameter), element.get("group")
            group = group if groups.get(group) else "VALUE" if kind in ("VALUE", "ENUMS") else "ANY"
            parameters.append(f"{{ {kind}, &group_{group} }}")
            used.add(group)
        types = tuple("void *" if "*" in each.type else each.type for each in command.parameters)
        mask = " | ".join(f"1 << TEST_{api}" for api in sorted(apis[name]))
        rows.append(f'{{ "gl{name}", {mask}, {callers.setdefault(types, f"call_{len(callers)}")}, {len(types)}, '
                    f'{{ {", ".join(parameters) or "{ 0 }"} }} }},')
    return ['#include "calls.h"',
            *(f"{'static ' * (name != 'ANY')}const struct group group_{name} = {{ {len(groups[name])}, "
              f"(const GLenum[]){{ {', '.join(map(hex, sorted(groups[name])))} }} }};" for name in sorted(used)),
            *(caller(name, types) for types, name in callers.items()),
            "const struct command commands[] = {", *rows, "};", f"const unsigned command_count = {len(rows)};"]


if __name__ == "__main__":
    gl_xml, offered = Registry(Path(sys.argv[1])), offered_extensions(Path(sys.argv[2]))
    gl_xml.offer_extensions(offered)
    write_if_changed(Path(sys.argv[3]), generate(gl_xml, offered))
