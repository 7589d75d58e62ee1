// paint: place on the strand map (x, y), how solid, how much light.
uniform sampler2D strands;
uniform vec3 colour;
uniform float shine;
uniform bool is_eye;

void main() {
    float strand = texture(strands, paint.xy).r;
    float alpha = smoothstep(0.1, 0.75, paint.z + 1.1 * (strand - 0.5) * min(4.0 * paint.z, 1.0));
    if (alpha < 0.02) discard;
    float outside = gl_FrontFacing || is_eye ? 1.0 : 0.45;
    vec3 shaded = colour * (0.68 + 0.64 * strand) * paint.w * outside;
    emit(lit(shaded, normalize(normal), 1.0, shine * strand * strand), alpha, is_eye);
}
