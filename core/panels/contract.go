package panels

import (
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/remarks"
	"github.com/genplay-dev/genplay/core/language"
)

// Contract gathers all the JSON that [Session.Call] reads and writes. `make generate` turns it into the page's types, with the
// comments of each struct and field.
type Contract struct {
	Request  request
	Response response
	Panels   panelData
	Catalog  catalog
}

// panelData is what a request can ask for by name. A response has those that it asked for.
type panelData struct {
	Assembly   paneldata.Assembly       `json:"assembly"`
	Metadata   paneldata.Metadata       `json:"metadata"`
	Buffers    []paneldata.Buffer       `json:"buffers"`
	Run        paneldata.Run            `json:"run"`
	Clang      clangData                `json:"clang"`
	Source     language.EmbeddedSource  `json:"source"`
	SPIRV      language.Intermediate    `json:"spirv"`
	Pipeline   pipelineData             `json:"pipeline"`
	VISA       paneldata.TiedText       `json:"visa"`
	Flow       paneldata.FlowData       `json:"flow"`
	Pressure   paneldata.PressureData   `json:"pressure"`
	Statistics paneldata.StatisticsData `json:"statistics"`
	Remarks    []remarks.Explanation    `json:"remarks"`
	Compare    paneldata.CompareData    `json:"compare"`
}
