// paint: the direction from the eyeball's centre, with z along the gaze. parts.x: how far below the upper lid, in metres.
uniform vec3 iris, sclera;
uniform float iris_size, pupil_size, sparkle;

void main() {
    vec3 n = normalize(normal), direction = normalize(paint.xyz);
    float radius = direction.z > 0.0 ? length(direction.xy) / iris_size : 3.0;
    vec3 colour = iris * (1.15 - 0.55 * smoothstep(0.65, 1.0, radius)) * (1.0 - 0.5 * direction.y);
    colour = mix(vec3(0.04), colour, smoothstep(pupil_size - 0.06, pupil_size + 0.06, radius));
    vec3 white = sclera * mix(vec3(1), vec3(0.88, 0.7, 0.68), smoothstep(1.3, 2.3, radius));
    colour = mix(colour, white, smoothstep(0.93, 1.09, radius));
    float clear_of_lid = smoothstep(-0.0005, 0.0042, parts.x);
    colour = lit(colour * (0.42 + 0.58 * clear_of_lid), n, 0.85, 0.2);
    // The cornea bulges, so the lamp's reflection stays near the middle of the iris.
    float glint = smoothstep(0.993, 0.998, dot(n, normalize(0.28 * lamp + vec3(0, 0, 1))));
    emit(colour + sparkle * glint * clear_of_lid, 1.0, true);
}
