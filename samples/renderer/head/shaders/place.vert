#version 330
// Every surface is given in the head's own space, and turns with the head or, lower down, with the shoulders.
in vec3 in_point, in_normal;
in vec4 in_paint, in_parts;
uniform mat3 head, shoulders;
uniform mat4 camera, lamp_view;
out vec3 own, normal, in_lamp_view;
out vec4 paint, parts;

void main() {
    mat3 turn = shoulders + (head - shoulders) * in_parts.w;
    vec3 point = turn * in_point;
    own = in_point;
    normal = turn * in_normal;
    paint = in_paint;
    parts = in_parts;
    // Stepping off the surface keeps it from shadowing itself.
    in_lamp_view = (lamp_view * vec4(point + 0.003 * normal, 1)).xyz * 0.5 + 0.5;
    gl_Position = camera * vec4(point, 1);
}
