"""The OpenGL side of the renderer: shaders, buffers and pictures. Needs no screen and no GPU."""

import sys
from pathlib import Path
from typing import Any

import moderngl
import numpy as np

from samples.renderer.head.surface import Array, Surface, point_normals, triangles

_SHADERS = Path(__file__).parent / "shaders"
_SAMPLERS = ("shadows", "strands", "pigments", "relief")
_SHADOW_MAP_PX = 192
_INPUTS = (("in_point", 3), ("in_normal", 3), ("in_paint", 4), ("in_parts", 4))


class Shape:
    """A surface, packed for drawing with one of the shaders. By default all of it turns with the head."""

    def __init__(
        self, shader: str, surface: Surface, parts: Array | None = None, *, shadow: bool = True, **uniforms: object
    ) -> None:
        self.shader, self.casts_shadow, self.uniforms = shader, shadow, uniforms
        self.see_through = shader in ("strands", "lens")
        if parts is None:
            parts = np.tile((0, 0, 0, 1), (len(surface.points), 1))
        columns = [surface.points, point_normals(surface.points, surface.quads), surface.paint, parts]
        self.vertices = np.concatenate(columns, axis=1, dtype=np.float32)
        self.triangles = np.ascontiguousarray(triangles(surface.quads))


class Canvas:
    def __init__(self) -> None:
        settings: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
        self._gl = moderngl.create_standalone_context(**settings)
        self._gl.gc_mode = "auto"
        self._gl.front_face = "cw"  # the camera draws upside down
        self._gl.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._vertices, self._indices = (self._gl.buffer(reserve=2**20, dynamic=True) for _ in range(2))
        common = (_SHADERS / "common.glsl").read_text()
        self._shaders = {path.stem: self._compile(common + path.read_text()) for path in _SHADERS.glob("*.frag")}
        self._depth_only = self._compile("#version 330\nvoid main() {}")
        self._shadows = self._gl.depth_texture((_SHADOW_MAP_PX, _SHADOW_MAP_PX))
        self._shadows.repeat_x = self._shadows.repeat_y = False
        self._shadow_frame = self._gl.framebuffer(depth_attachment=self._shadows)
        self._frame: Any = None

    def _compile(self, fragment_shader: str) -> Any:
        program = self._gl.program((_SHADERS / "place.vert").read_text(), fragment_shader)
        _set_uniforms(program, {name: slot for slot, name in enumerate(_SAMPLERS)})
        used = {name for name, _ in _INPUTS if name in program}
        layout = " ".join(f"{count}f" if name in used else f"{count}x4" for name, count in _INPUTS)
        names = [name for name, _ in _INPUTS if name in used]
        return self._gl.vertex_array(program, [(self._vertices, layout, *names)], self._indices)

    def texture(self, pixels: Array, repeat: bool = False) -> Any:
        height, width, channels = np.atleast_3d(pixels).shape
        texture = self._gl.texture((width, height), channels, pixels.tobytes())
        texture.build_mipmaps()
        texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        texture.repeat_x = texture.repeat_y = repeat
        return texture

    def _render(self, shader: Any, shape: Shape, uniforms: dict[str, Any]) -> None:
        _set_uniforms(shader.program, uniforms | shape.uniforms)
        for buffer, values in ((self._vertices, shape.vertices), (self._indices, shape.triangles)):
            buffer.orphan(values.nbytes)
            buffer.write(values)
        shader.render(vertices=shape.triangles.size)

    def draw(
        self, shapes: list[Shape], uniforms: dict[str, Any], textures: dict[str, Any], size_px: int, outputs: int
    ) -> list[Array]:
        """The shaders' first `outputs` pictures, as RGBA with premultiplied alpha. Shapes are drawn in order."""
        self._shadow_frame.use()
        self._shadow_frame.clear()
        for shape in shapes:
            if shape.casts_shadow:
                self._gl.enable_only(moderngl.DEPTH_TEST | (0 if shape.see_through else moderngl.CULL_FACE))
                self._render(self._depth_only, shape, uniforms | {"camera": uniforms["lamp_view"]})

        size = (size_px, size_px)
        if self._frame is None or (self._frame.size, len(self._frame.color_attachments)) != (size, outputs):
            pictures = [self._gl.renderbuffer(size) for _ in range(outputs)]
            self._frame = self._gl.framebuffer(pictures, self._gl.depth_renderbuffer(size))
        self._frame.use()
        self._frame.clear()
        for name, texture in (textures | {"shadows": self._shadows}).items():
            texture.use(_SAMPLERS.index(name))
        for shape in shapes:
            self._gl.enable_only(moderngl.DEPTH_TEST | (moderngl.BLEND if shape.see_through else moderngl.CULL_FACE))
            self._render(self._shaders[shape.shader], shape, uniforms)
        pixels = [self._frame.read(components=4, attachment=index) for index in range(outputs)]
        return [np.frombuffer(picture, np.uint8).reshape(*size, 4) for picture in pixels]


def _set_uniforms(program: Any, values: dict[str, Any]) -> None:
    for name in program:
        if name in values:
            value = values[name]
            program[name].value = tuple(value.T.ravel().tolist()) if isinstance(value, np.ndarray) else value
