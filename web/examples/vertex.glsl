// One text may hold a vertex and a fragment shader. Pick either one as the kernel to see its code.
#version 330

// This runs once for each vertex, 8 or 16 to a thread. It tilts a square into the distance,
// and ends with a write to the URB, the memory between stages.
#pragma shader_stage(vertex)
uniform float lean = 2.0;
in vec2 corner;
out vec2 uv;

void main() {
    float away = (corner.y + 1.0) * lean;
    gl_Position = vec4(corner.x, corner.y + away, 0.0, away + 1.0);
    uv = vec2(corner.x, away + 1.0);
}

#pragma shader_stage(fragment)
uniform sampler2D tiles;
// Put "noperspective" before this, and the floor folds along its diagonal.
in vec2 uv;
out vec4 colour;

void main() {
    colour = vec4(texture(tiles, uv).rgb, 1.0);
}
