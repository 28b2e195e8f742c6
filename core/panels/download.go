package panels

import "github.com/genplay-dev/genplay/core"

// download has what `genplay compile --emit zebin` writes, or else the reason why it would fail.
type download struct {
	Zebin   []byte `json:"zebin,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// downloadFor compiles again, since the panels need only one kernel and the file has them all.
func downloadFor(r request) *download {
	if !r.Download {
		return nil
	}
	r.Kernel = ""
	result, err := core.Compile(r.Source, r.Options)
	if err != nil {
		return &download{Problem: err.Error()}
	}
	if result.Failed() {
		return &download{Problem: result.Diagnostics[0].Message}
	}
	zebin, err := result.Emit(core.Zebin)
	if err != nil {
		return &download{Problem: err.Error()}
	}
	return &download{Zebin: zebin}
}
