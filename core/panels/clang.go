package panels

import (
	"strings"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/pipeline/openclc"
	"github.com/genplay-dev/genplay/core/language"
)

type clangData struct {
	// Text is empty if the source was IR to begin with.
	Text string `json:"text"`
	// Origins has the line of C of each line of Text, or 0.
	Origins []int32 `json:"origins"`
}

// sourcePanel is empty, since only a front end knows that text. The page puts in what its own has found.
func sourcePanel(query) any { return language.EmbeddedSource{Lines: []int32{}} }

// spirvPanel is empty for the same reason.
func spirvPanel(query) any { return language.Intermediate{Origins: []int32{}} }

func clangPanel(q query) any {
	u := q.unit
	text := strings.TrimSuffix(u.Translated, "\n")
	origins := make([]int32, strings.Count(text, "\n")+1)
	for i := range origins {
		if origin := u.Module.Origins[int32(i+1)]; origin.File == u.Module.MainFile {
			origins[i] = int32(origin.Line)
		}
	}
	return clangData{text, origins}
}

// setUpClang gives the set-ups in which the page is to try a text of OpenCL C, in turn.
func setUpClang(options core.Options) response {
	resolved, err := pipeline.Request(options).Options()
	if err != nil {
		return failure(&diag.Error{Message: err.Error()})
	}
	reply := response{Diagnostics: []core.Diagnostic{}}
	for _, version := range openclc.Versions(options) {
		reply.Clang = append(reply.Clang, openclc.For(resolved.Target, version, options))
	}
	return reply
}
