// paint: place on the face (x, y), distance below the collar, openness. parts: lips, inside, teeth.
uniform sampler2D pigments, relief;
uniform vec3 skin, lips, hair, eye_shadow, shirt;
uniform vec2 squeeze, lid_open;
uniform float shine;

void main() {
    vec2 face_uv = vec2(paint.x / 0.08, (paint.y + 0.128) / 0.192);
    float front = smoothstep(0.02, 0.05, own.z);
    vec4 pigment = texture(pigments, face_uv) * front;
    vec4 marks = texture(relief, face_uv);
    vec3 depths = front * (own.x > 0.0 ? vec3(1, squeeze.x, lid_open.x) : vec3(1, squeeze.y, lid_open.y));
    float furrow = min(dot(1.25 * marks.xyz - 0.25, depths), 1.0);

    vec2 from_cheek = (paint.xy - vec2(0.042, -0.032)) / 0.028;
    vec3 colour = skin * (1.0 - front * max(1.0 - dot(from_cheek, from_cheek), 0.0) * vec3(0.0, 0.07, 0.06));
    colour = mix(colour, eye_shadow, pigment.z);
    colour *= 1.0 - front * (marks.w - 0.2) * vec3(0.85, 1.0, 0.95);
    colour *= 1.0 - furrow * vec3(0.45, 0.55, 0.56);
    colour = mix(colour, min(hair * 0.75, skin * 0.6), max(pigment.x, pigment.w));
    colour = mix(colour, 0.14 * skin + 0.1 * hair, pigment.y);
    colour = mix(colour, lips, smoothstep(0.3, 1.0, parts.x));
    colour = mix(colour, skin * vec3(0.3, 0.1, 0.1), parts.y);
    colour = mix(colour, vec3(0.95, 0.92, 0.86) * paint.w, parts.z);

    float clothed = smoothstep(-0.001, 0.001, paint.z);
    colour = mix(colour, shirt * (0.78 + 0.22 * smoothstep(0.011, 0.014, paint.z)), clothed);
    float gloss = shine * (1.0 - max(max(clothed, furrow), max(max(pigment.x, pigment.y), parts.y)));
    emit(lit(colour, normalize(normal), paint.w, gloss * (1.4 - 2.0 * min(marks.w, 0.6))), 1.0, true);
}
