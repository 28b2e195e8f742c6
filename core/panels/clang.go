package panels

import (
	"strings"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
)

type clangData struct {
	// Text is empty if the source was IR to begin with.
	Text string `json:"text"`
	// Origins has the line of C of each line of Text, or 0.
	Origins []int32 `json:"origins"`
}

func clangPanel(u *pipeline.Unit, _ *pipeline.Kernel) any {
	text := strings.TrimSuffix(u.Translated, "\n")
	origins := make([]int32, strings.Count(text, "\n")+1)
	for i := range origins {
		if origin := u.Module.Origins[int32(i+1)]; origin.File == u.Module.MainFile {
			origins[i] = int32(origin.Line)
		}
	}
	return clangData{text, origins}
}

// clangFlags has the flags for each target.
func clangFlags() map[string]pipeline.ClangFlags {
	flags := map[string]pipeline.ClangFlags{}
	for _, t := range target.All {
		flags[t.Name] = pipeline.ClangFlagsFor(t, core.DefaultOpenCL)
	}
	return flags
}
