/* What both stages of every program share. `Frame` matches FrameUniforms in shaders.h. */
GLSL(
layout(std140) uniform Frame {
    mat4 to_screen;
    mat4 to_shadow;
    vec3 eye;
    float shadow_blur; /* in the shadow map's UV */
    vec3 lamp;
    float shadow_lift; /* metres along the normal, so that nothing shades itself */
};

uniform sampler2DShadow shadow_map;

const vec3 LAMP_LIGHT = vec3(1.02, 0.93, 0.80);
const vec3 LIGHT_FROM_ABOVE = vec3(0.29, 0.29, 0.32);
const vec3 LIGHT_FROM_BELOW = vec3(0.17, 0.14, 0.12);

/* The lamp throws a pool of light on the table, and leaves the room dim. */
vec3 lamp_light(vec3 position) {
    float away = dot(position.xz, position.xz) / 4.0;
    return LAMP_LIGHT / (1.0 + away * away);
}

vec3 room_light(vec3 normal) {
    return mix(LIGHT_FROM_BELOW, LIGHT_FROM_ABOVE, 0.5 + 0.5 * normal.y);
}

vec3 shadow_point(vec3 position) {
    return (to_shadow * vec4(position, 1.0)).xyz;
}

/* Four taps on the rim of a disc find most pixels to be wholly lit or shaded. The rest of the taps
 * lie on a spiral that turns by the golden angle, which covers the disc evenly. */
float lamp_seen(vec3 point) {
    if (SHADOW_TAPS <= 1)
        return SHADOW_TAPS == 0 ? 1.0 : textureLod(shadow_map, point, 0.0);
    vec3 span = vec3(shadow_blur, 0.0, 0.0);
    float sum = textureLod(shadow_map, point + span, 0.0) + textureLod(shadow_map, point - span, 0.0) +
                textureLod(shadow_map, point + span.yxz, 0.0) +
                textureLod(shadow_map, point - span.yxz, 0.0);
    int taps = sum > 0.001 && sum < 3.999 ? SHADOW_TAPS : 4;
    vec2 spoke = span.xy;
    for (int i = 4; i < taps; i++) {
        spoke = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * spoke;
        vec2 offset = spoke * sqrt((float(i) - 3.5) / float(SHADOW_TAPS));
        sum += textureLod(shadow_map, point + vec3(offset, 0.0), 0.0);
    }
    return sum / float(taps);
}

/* Schlick's approximation, for varnish and resin. */
float fresnel(float facing) {
    float edge = 1.0 - clamp(facing, 0.0, 1.0);
    float squared = edge * edge;
    return 0.04 + 0.96 * squared * squared * edge;
}

/* Close to pow(cosine, sharpness), and far cheaper on a software renderer. */
float highlight(float cosine, float sharpness) {
    float lobe = 1.0 / (1.0 + 0.5 * sharpness * (1.0 - cosine));
    return lobe * lobe;
}

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec3 unrotate(vec4 q, vec3 v) {
    return rotate(vec4(-q.xyz, q.w), v);
}

/* The sRGB curve to within half a step of 255, without pow(). */
vec4 encode(vec3 light) {
    light = clamp(light, 0.0, 1.0);
    vec3 root = sqrt(light);
    vec3 curve = 0.3130 * sqrt(root) + 0.8164 * root - 0.0496 * light - 0.0801;
    return vec4(mix(curve, 12.92 * light, lessThan(light, vec3(0.0031))), 1.0);
}
)
