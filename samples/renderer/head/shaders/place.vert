#version 330
// Every surface is given in the head's own space, and turns with the head or, lower down, with the shoulders.
in vec3 in_point, in_normal;
in vec4 in_paint, in_parts;
uniform mat3 head, shoulders;
uniform mat4 camera, lamp_view;
uniform float softness;
uniform sampler2DShadow shadows;
out vec3 own, normal;
out vec4 paint, parts;
out float lamp_reach;

// Shadows are looked up here and not for each pixel: they are soft anyway, and it is far cheaper without a GPU.
float reach(vec3 point) {
    vec3 seen = (lamp_view * vec4(point, 1)).xyz * 0.5 + 0.5;
    vec3 spread = vec3(0.003 + 0.008 * softness) * vec3(1, 0.6, 0);
    seen.z -= 0.004;
    float share = 0.5 * (textureLod(shadows, seen + spread, 0.0) + textureLod(shadows, seen - spread, 0.0));
    return mix(share, 1.0, 0.6 * softness);
}

void main() {
    mat3 turn = shoulders + (head - shoulders) * in_parts.w;
    vec3 point = turn * in_point;
    own = in_point;
    normal = turn * in_normal;
    paint = in_paint;
    parts = in_parts;
    // Stepping off the surface keeps it from shadowing itself.
    lamp_reach = reach(point + 0.003 * normal);
    gl_Position = camera * vec4(point, 1);
}
