package paneldata

// ShaderNames is what the form of a draw shows of a shader in GLSL or SPIR-V.
type ShaderNames struct {
	// Uniforms and Resources are in the order of the form.
	Uniforms  []UniformField  `json:"uniforms"`
	Resources []ResourceField `json:"resources"`
	// Inputs has the name of each attribute of a vertex, or "" for one that no shader reads.
	Inputs []string `json:"inputs"`
}

// UniformField is a member of a uniform block or of the push constants.
type UniformField struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Control is set if the picture has one for it.
	Control Control `json:"control,omitempty"`
}

// Control is a way to set a uniform without typing.
type Control string

// The controls.
const (
	TimeSlider Control = "time"
	// Pointer gives a position in pixels.
	Pointer Control = "mouse"
)

// ResourceField names one of a form's resources.
type ResourceField struct {
	Key  string `json:"key"`
	Name string `json:"name"`
	// Title says what it is, and where it is bound.
	Title string `json:"title"`
}
