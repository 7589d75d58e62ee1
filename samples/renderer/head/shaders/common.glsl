#version 330
// Put before every fragment shader. Colours are squared into light and rooted back: a cheap gamma of 2.
in vec3 own, normal;
in float lamp_reach;
in vec4 paint, parts;
uniform vec3 lamp, tint, eye_centre;
uniform float key, fill, ambient, softness;
layout(location = 0) out vec4 pixel;
layout(location = 1) out vec4 eye_zones;

vec3 lit(vec3 colour, vec3 n, float openness, float shine) {
    float wrap = 0.1 + 0.4 * softness;
    float direct = key * lamp_reach * max(dot(n, lamp) + wrap, 0.0) / (1.0 + wrap);
    float room = ambient * (0.8 + 0.25 * n.y) + fill * max(dot(n, vec3(-0.6 * sign(lamp.x), 0.0, 0.8)), 0.0);
    float gleam = max(dot(n, normalize(lamp + vec3(0, 0, 1))), 0.0);
    gleam *= gleam; gleam *= gleam; gleam *= gleam; gleam *= gleam; gleam *= gleam;
    // Light that has travelled through skin leaves shadows warm.
    vec3 light = direct * mix(openness, 1.0, 0.5) + room * openness * vec3(1.04, 0.97, 0.95);
    return sqrt(tint * (colour * colour * light + 0.25 * shine * gleam * direct));
}

// `is_eye` surfaces also mark a band across each eye, open or shut. What survives of it measures how much can be seen.
void emit(vec3 colour, float alpha, bool is_eye) {
    pixel = vec4(min(colour, 1.0) * alpha, alpha);
    vec3 offset = vec3(abs(own.x), own.yz) - eye_centre;
    float band = float(is_eye && abs(offset.x) < 0.01 && abs(offset.y) < 0.004 && offset.z > 0.0);
    eye_zones = vec4(band * float(own.x > 0.0), band * float(own.x < 0.0), 0, 1) * alpha;
}
