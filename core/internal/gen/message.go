package gen

// Unit is the shared function that a message goes to.
type Unit uint8

// The shared functions, by their hardware numbers.
const (
	UnitSampler       Unit = 2
	UnitGateway       Unit = 3
	UnitThreadSpawner Unit = 7
	UnitDC0           Unit = 10
	UnitDC1           Unit = 12
	UnitTGM           Unit = 13
	UnitSLM           Unit = 14
	UnitUGM           Unit = 15
)

// Message is what a send asks for.
type Message struct {
	Unit Unit
	// Src1Len is the length of the second payload, in registers.
	Src1Len uint8
	Desc    uint32
	// ExDesc is the extended descriptor without the unit, EOT and Src1Len, which some GPUs keep in it.
	ExDesc uint32
}

// Src0Len is the length of the first payload, in registers.
func (m Message) Src0Len() int { return int(m.Desc >> 25 & 0xF) }

// DstLen is the length of the reply, in registers.
func (m Message) DstLen() int { return int(m.Desc >> 20 & 0x1F) }
