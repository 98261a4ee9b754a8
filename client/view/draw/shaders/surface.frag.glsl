GLSL(
in vec2 v_uv;
in vec3 v_ambient;
in vec3 v_direct;
in vec3 v_shadow;
in vec3 v_normal;
in vec3 v_to_eye;

uniform sampler2D pattern;
uniform float gloss;

out vec4 pixel;

void main() {
    float seen = lamp_seen(v_shadow);
    vec3 light = texture(pattern, v_uv).rgb * (v_ambient + v_direct * seen);
    if (GLOSSY) {
        vec3 n = normalize(v_normal);
        vec3 to_eye = normalize(v_to_eye);
        float glint = highlight(dot(n, normalize(to_eye + lamp)), 70.0);
        light += gloss * (0.12 * LAMP_LIGHT * vec3(1.0, 0.82, 0.62) * glint * seen +
                          0.30 * LIGHT_FROM_BELOW * fresnel(dot(n, to_eye)));
    }
    pixel = encode(light);
}
)
