package runner

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/report"
)

// nameOutputs calls render targets and the columns of attributes what the last shader of a draw does.
func (r *result) nameOutputs(layout *report.PipelineLayout, last string) {
	names := map[string]string{}
	for i := 0; layout != nil && i < len(layout.Variables); i++ {
		v := &layout.Variables[i]
		if v.Shader != last || !v.IsOutput || v.Name == "" {
			continue
		}
		for n, name := range paneldata.LocationNames(v) {
			kinds := []string{"target", "attribute"}
			if v.IsPatch {
				kinds = []string{"constant"}
			}
			for _, kind := range kinds {
				key := kind + " " + strconv.Itoa(v.Location+n)
				names[key] = strings.TrimPrefix(names[key]+", "+name, ", ")
			}
		}
	}
	for i, s := range r.Surfaces {
		r.Surfaces[i].Name = cmp.Or(names[s.Name], s.Name)
	}
	// The columns of a table that goes with a picture are another shader's.
	for i := 0; len(r.Surfaces) == 0 && i < len(r.Tables); i++ {
		for j, column := range r.Tables[i].Columns {
			r.Tables[i].Columns[j] = cmp.Or(names[column], column)
		}
	}
}
