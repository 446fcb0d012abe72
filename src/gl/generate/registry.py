"""Read the Khronos registry, gl.xml: commands, their aliases, enumerants, and who requires what."""
import re
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass, field
from pathlib import Path

# The newest version that each kind of context offers.
NEWEST = dict(re.findall(r"#define NEWEST_(\w+) (\d+)", (Path(__file__).parents[2] / "util/versions.h").read_text()))
VERSIONS = {"gl": int(NEWEST["GL"]) / 10, "gles2": int(NEWEST["ES"]) / 10, "gles1": 1.1}
APIS = {"gl": {"COMPAT", "CORE"}, "gles2": {"ES"}, "gles1": {"ES1"}}

# Names that the registry keeps apart over details of object sharing or wire protocol, and two that it joins
# though only one of each pair makes its buffer.
EXTRA_ALIASES = {
    "glBindFramebufferEXT": "glBindFramebuffer",
    "glBindRenderbufferEXT": "glBindRenderbuffer",
    "glNamedBufferStorageEXT": "glNamedBufferStorageEXT",
    "glNamedBufferSubDataEXT": "glNamedBufferSubDataEXT",
    "glEnableClientStateIndexedEXT": "glEnableClientStateiEXT",
    "glDisableClientStateIndexedEXT": "glDisableClientStateiEXT",
    "glGetPointerIndexedvEXT": "glGetPointeri_vEXT",
    "glTextureBarrierNV": "glTextureBarrier",
    "glDrawBuffersNV": "glDrawBuffers",
    "glReadBufferNV": "glReadBuffer",
    "glGetAttachedObjectsARB": "glGetAttachedShaders",
    "glMaxShaderCompilerThreadsARB": "glMaxShaderCompilerThreadsKHR",
    "glGenQueriesEXT": "glGenQueries",
    "glDeleteQueriesEXT": "glDeleteQueries",
    "glIsQueryEXT": "glIsQuery",
    "glBeginQueryEXT": "glBeginQuery",
    "glEndQueryEXT": "glEndQuery",
    "glGetQueryivEXT": "glGetQueryiv",
    "glGetQueryObjectuivEXT": "glGetQueryObjectuiv",
    "glTexImage3DOES": "glTexImage3D",
    "glTexSubImage3DOES": "glTexSubImage3D",
    "glCopyTexSubImage3DOES": "glCopyTexSubImage3D",
    "glCompressedTexImage3DOES": "glCompressedTexImage3D",
    "glCompressedTexSubImage3DOES": "glCompressedTexSubImage3D",
    "glFramebufferTexture3DOES": "glFramebufferTexture3D",
    "glGetGraphicsResetStatusARB": "glGetGraphicsResetStatus",
    "glGetnTexImage": "glGetnTexImageARB",
    "glGetnCompressedTexImage": "glGetnCompressedTexImageARB",
    "glGetnMapdv": "glGetnMapdvARB",
    "glGetnMapfv": "glGetnMapfvARB",
    "glGetnMapiv": "glGetnMapivARB",
    "glGetnPixelMapfv": "glGetnPixelMapfvARB",
    "glGetnPixelMapuiv": "glGetnPixelMapuivARB",
    "glGetnPixelMapusv": "glGetnPixelMapusvARB",
    "glGetnPolygonStipple": "glGetnPolygonStippleARB",
    "glFramebufferParameteriMESA": "glFramebufferParameteri",
    "glGetFramebufferParameterivMESA": "glGetFramebufferParameteriv",
    "glGetnUniformdvARB": "glGetnUniformdv",
    "glGetnUniformfvARB": "glGetnUniformfv",
    "glGetnUniformivARB": "glGetnUniformiv",
    "glGetnUniformuivARB": "glGetnUniformuiv",
    "glAreTexturesResidentEXT": "glAreTexturesResident",
    "glDeleteTexturesEXT": "glDeleteTextures",
    "glGenTexturesEXT": "glGenTextures",
    "glIsTextureEXT": "glIsTexture",
    **{f"gl{name}EXT": f"gl{name}" for name in (
        "ActiveShaderProgram BindProgramPipeline CreateShaderProgramv DeleteProgramPipelines GenProgramPipelines "
        "GetProgramPipelineInfoLog GetProgramPipelineiv IsProgramPipeline UseProgramStages ValidateProgramPipeline "
        "GetProgramResourceLocationIndex").split()},
}


@dataclass
class Parameter:
    name: str
    type: str  # as C spells it, such as "const GLfloat *"
    length: str  # the registry's `len` attribute, or ""


@dataclass
class Command:
    name: str  # without the "gl"
    result: str
    parameters: list[Parameter]
    alias: str  # the name of the command that this one stands for; its own if none
    apis: set[str] = field(default_factory=set)  # of "COMPAT", "CORE", "ES", "ES1": where the version requires it
    later_apis: set[str] = field(default_factory=set)  # where a newer version does, which a user may force

    def declarations(self) -> list[str]:
        return [f"{each.type}{'' if each.type.endswith('*') else ' '}{each.name}" for each in self.parameters]

    def arguments(self) -> list[str]:
        return [each.name for each in self.parameters]

    def signature(self, prefix: str = "gl_") -> str:
        """The form in which the state tracker defines it, with the name at the start of a line."""
        return f"{self.result}\n{prefix}{self.name}({', '.join(['struct gl_context *ctx', *self.declarations()])})"


def type_of(element: ElementTree.Element) -> str:
    return "".join(element.itertext()).rpartition(element.findtext("name", ""))[0].strip()


def read_command(element: ElementTree.Element) -> Command:
    name = element[0].findtext("name", "")
    alias = element.find("alias")
    parameters = [Parameter(each.findtext("name", ""), type_of(each), each.get("len", ""))
                  for each in element.findall("param")]
    stands_for = EXTRA_ALIASES.get(name, name if alias is None else alias.attrib["name"])
    return Command(name[2:], type_of(element[0]), parameters, stands_for[2:])


def command_names(element: ElementTree.Element) -> list[str]:
    return [each.attrib["name"][2:] for each in element.findall("command")]


class Registry:
    def __init__(self, path: Path) -> None:
        self.root = ElementTree.parse(path).getroot()
        self.commands = {each.name: each for each in map(read_command, self.root.findall("commands/command"))}
        for command in self.commands.values():
            if (plain := command.name.removesuffix("OES")) in self.commands and command.alias == command.name:
                command.alias = self.commands[plain].alias
            if re.fullmatch(r"ProgramUniform.*dv?EXT", command.name):
                command.alias = command.name.removesuffix("EXT")
        for feature in self.root.findall("feature"):
            if float(feature.attrib["number"]) <= VERSIONS.get(feature.attrib["api"], 0):
                self.apply_feature(feature)
            elif feature.attrib["api"] in VERSIONS:
                for name in (name for group in feature.findall("require") for name in command_names(group)):
                    self.commands[name].later_apis |= APIS[feature.attrib["api"]]

    def apply_feature(self, feature: ElementTree.Element) -> None:
        for group in feature:
            apis = APIS[feature.attrib["api"]]
            if group.get("profile") == "compatibility":
                apis = {"COMPAT"}
            for name in command_names(group):
                if group.tag == "remove":
                    self.commands[name].apis.discard("CORE")
                else:
                    self.commands[name].apis |= apis

    def offer_extensions(self, offered: dict[str, set[str]]) -> None:
        """Add the commands of each extension to the APIs that offer it."""
        for extension in self.root.findall("extensions/extension"):
            # KHR_debug is for ES 1 too, but its commands are listed only under ES 2.
            has_es1_group = extension.find("require[@api='gles1']") is not None
            group_apis = APIS if has_es1_group else {**APIS, "gles2": {"ES", "ES1"}}
            for group in extension.findall("require"):
                apis = set(offered.get(extension.attrib["name"], ()))
                if "api" in group.attrib:
                    apis &= group_apis.get(group.attrib["api"], set())
                if group.get("profile") == "compatibility":
                    apis &= {"COMPAT"}
                for name in command_names(group):
                    self.commands[name].apis |= apis

    def enumerants(self) -> dict[str, str]:
        """Each name with its value as a C literal, core names ahead of those of extensions."""
        return {each.attrib["name"]: each.attrib["value"] + each.get("type", "")
                for each in self.root.findall("enums/enum") if each.get("api", "gl") == "gl"}


def write_if_changed(path: Path, lines: list[str]) -> None:
    """An untouched output spares its dependants a rebuild."""
    text = "\n".join(["/* Generated from gl.xml by src/gl/generate. */", *lines, ""])
    if not path.exists() or path.read_text() != text:
        path.write_text(text)
