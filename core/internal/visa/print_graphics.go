package visa

import (
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// vISA has instructions for a graphics shader's messages, and leaves their payloads to the finalizer.
// Here the payloads exist already, so the text names their parts. A URB read is a raw send in both, as is any
// URB message with addresses. So are gathers, queries, typed messages, and samples with a computed header or descriptor.

var sampleNames = [sampling.NumOps]string{
	sampling.OpSample: "sample_3d", sampling.OpSampleBias: "sample_b", sampling.OpSampleLevel: "sample_l",
	sampling.OpSampleZero: "sample_lz", sampling.OpSampleGradients: "sample_d",
	sampling.OpCompare: "sample_c", sampling.OpCompareBias: "sample_b_c", sampling.OpCompareLevel: "sample_l_c",
	sampling.OpCompareZero: "sample_c_lz", sampling.OpCompareGradients: "sample_d_c",
	sampling.OpLoad: "load_3d", sampling.OpLoadZero: "load_lz",
}

func (p *printer) request(in *Inst) gen.Request {
	r, _ := (&gen.Inst{Op: gen.Send, ExecSize: in.ExecSize, Message: in.Message}).Request(p.Target)
	return r
}

// findHeaders notes the variables that the text leaves out, since a finalizer makes its own.
func (p *printer) findHeaders() {
	p.headers = map[VarID]map[int32]uint64{}
	isShown := map[VarID]bool{}
	for _, b := range p.Blocks {
		for _, in := range b.Insts {
			if in.Op == gen.Add || in.Op == gen.Or {
				isShown[in.Dst.Var] = true // if it is a sampler's header, it has more than constants
			}
			if in.Op != gen.Send {
				continue
			}
			r, header := p.request(in), in.Src[0].Var
			if r.Kind == gen.MsgSample && (isShown[header] || !isNamedSample(r)) {
				isShown[header] = true
				delete(p.headers, header)
			} else if r.Header {
				p.headers[header] = map[int32]uint64{}
			}
		}
	}
}

func isNamedSample(r gen.Request) bool {
	return r.Kind == gen.MsgSample && sampleNames[r.Sample] != "" && !r.Indexed
}

// graphicsInstruction writes in if vISA has a 3D instruction for it.
func (p *printer) graphicsInstruction(in *Inst) bool {
	if p.headers[in.Dst.Var] != nil && in.Op != gen.Send {
		for _, src := range in.Src {
			if src.IsImm() {
				p.headers[in.Dst.Var][in.Dst.Offset] = src.Imm
			}
		}
		return true
	}
	if in.Op == gen.Pln {
		operands := p.operands(in)
		regionless := func(i int) string { return operands[i][:strings.IndexByte(operands[i], '<')] }
		p.line(in, "plane", execution(in), operands[0], regionless(1)+"<0;4,1>", regionless(2)+"<8;8,1>")
		return true
	}
	if in.Op != gen.Send {
		return false
	}
	r := p.request(in)
	m := message{printer: p, in: in, Request: r}
	switch {
	case r.Kind == gen.MsgURB && r.Write && !r.ByteAddress:
		m.urbWrite()
	case r.Kind == gen.MsgRenderTarget:
		m.targetWrite()
	case isNamedSample(r) && (!r.Header || p.headers[in.Src[0].Var] != nil):
		m.sample()
	default:
		return false
	}
	if in.Options.Has(gen.EOT) {
		p.line(in, bareStatements[EndThread])
	}
	return true
}

// message reads the payloads of a send from front to back.
type message struct {
	*printer
	gen.Request
	in *Inst
	// taken counts the registers so far.
	taken int
}

func (m *message) next(registers int) Operand {
	o, at := m.in.Src[0], m.taken
	if first := m.in.Message.Src0Len(); at >= first {
		o, at = m.in.Src[1], at-first
	}
	m.taken += registers
	o.Offset += int32(at * m.Target.GRFBytes)
	return o
}

func (m *message) raw(o Operand, t gen.Type) string {
	return fmt.Sprintf("%s.%d", m.typedName(o.Var, t), o.Offset)
}

// rest spells the values that are left, each with a dword for every channel.
func (m *message) rest(t gen.Type) (values []string) {
	for m.taken < m.in.Message.Src0Len()+int(m.in.Message.Src1Len) {
		values = append(values, m.raw(m.next(m.Lanes/m.Target.NativeWidth()), t))
	}
	return values
}

func (m *message) field(header Operand, dword int) uint64 {
	return m.headers[header.Var][header.Offset+int32(4*dword)]
}

// state gives a surface or a sampler its index.
func (m *message) state(name string, index uint8) string {
	m.spare(name, "v_type="+name[:1]+" num_elts=1")
	m.line(m.in, fmt.Sprintf("movs (M1_NM, 1) %s(0) %#x:ud", name, index))
	return name
}

func (m *message) urbWrite() {
	handles, offsets, masks := m.raw(m.next(1), gen.UD), "%null.0", "%null.0"
	if m.SlotOffsets {
		offsets = m.raw(m.next(1), gen.UD)
	}
	if m.Masked { // vISA's masks start at bit 0
		shifted, low := m.next(1), m.spare("V_masks", "v_type=G type=ud num_elts=8 align=GRF")
		source := fmt.Sprintf("%s(%d,0)<1;1,0>", m.typedName(shifted.Var, gen.UD), int(shifted.Offset)/m.Target.GRFBytes)
		m.line(m.in, "shr", execution(m.in), low+"(0,0)<1>", source, fmt.Sprintf("%#x:ud", gen.URBMaskShift))
		masks = low + ".0"
	}
	m.line(m.in, "urb_write_3d", execution(m.in), fmt.Sprint(m.Count, m.Offset), masks, handles, offsets, m.raw(m.next(1), gen.F))
}

func (m *message) targetWrite() {
	quads, blend, alpha := m.raw(Operand{Var: m.Quads[m.in.Channel/16]}, gen.UD), uint64(m.BlendIndex), m.SourceAlpha
	if m.Header {
		header := m.next(gen.TargetHeaderRegisters)
		blend, alpha = m.field(header, gen.TargetBlendDword), m.field(header, 0)&gen.TargetHasSourceAlpha != 0
	}
	values, modes := m.rest(gen.F), ""
	depth := len(values) == 6 || len(values) == 5 && !alpha
	if blend != 0 {
		values = append([]string{fmt.Sprintf("%#x:ub", blend)}, values...)
	}
	for _, mode := range [...]struct {
		name string
		set  bool
	}{{"<RTI>", blend != 0}, {"<A>", alpha}, {"<Z>", depth}, {"<NULLRT>", m.NullTarget}, {"<LRTW>", m.LastTarget}} {
		if mode.set {
			modes += mode.name
		}
	}
	surface := m.state("T6", m.Surface)
	name := m.predicate(m.in) + strings.TrimSuffix("rt_write_3d."+modes, ".")
	m.line(m.in, name, execution(m.in), surface, quads, strings.Join(values, " "))
}

func (m *message) sample() {
	const offsetBits = 0xFFF
	var offsets uint64
	if m.Header {
		offsets = m.field(m.next(1), gen.SamplerControlDword) & offsetBits
	}
	states, t := m.state("T6", m.Surface), gen.D
	if m.Sample.Action().UsesSampler() {
		states, t = m.state("S0", m.Sampler)+" "+states, gen.F
	}
	name := sampleNames[m.Sample] + "." + "RGBA"[:m.Count]
	reply := m.raw(m.in.Dst, gen.F)
	m.line(m.in, name, execution(m.in), fmt.Sprintf("%#x:uw", offsets), states, reply, strings.Join(m.rest(t), " "))
}
