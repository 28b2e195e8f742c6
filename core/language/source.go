package language

// EmbeddedSource is the text that a front end's input was itself compiled from, as its debug information has it.
type EmbeddedSource struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Lines has, for each line of the input, the line of Text that it came from, or 0.
	Lines []int32 `json:"lines"`
}

// Intermediate is a text that a front end has made on its way to IR.
type Intermediate struct {
	Text string `json:"text"`
	// Origins has, for each line of Text, the line of the input that it came from, or 0.
	Origins []int32 `json:"origins"`
}
