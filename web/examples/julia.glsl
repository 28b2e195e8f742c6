// A fragment shader that paints a Julia set: the points z that stay near 0 under z -> z² + c.
// The picture follows every edit. Try another c in the Run panel, or look at Divergence.
#version 330

uniform vec2 resolution;
uniform vec2 c = vec2(-0.789, 0.148);
out vec4 colour;

void main() {
    vec2 z = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
    float slope = 1.0; // |dz/dz0|²
    float steps = 0.0;

    // Neighbours leave this loop at different times: watch the channels beside the assembly.
    while (dot(z, z) < 256.0 && steps < 160.0) {
        slope *= 4.0 * dot(z, z);
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        steps += 1.0;
    }

    // How far z overshot turns the count of steps into a smooth number, with no bands.
    float zz = dot(z, z);
    float age = log2(steps - log2(log2(zz)) + 4.0);

    // The distance to the set is about |z| log|z| / |dz|. Light fades with it.
    float gap = sqrt(zz / slope) * log2(zz);
    vec3 palette = 0.5 + 0.5 * cos(age + vec3(0.0, 0.75, 1.5));
    colour = vec4(zz < 256.0 ? vec3(0.0) : palette / (1.0 + 2.0 * gap), 1.0);
}
