package translate

import (
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// floatWidths are those that an execution mode may name.
var floatWidths = [...]uint32{16, 32, 64}

// The roundings, as cr0 and Intel's metadata number them.
const (
	roundToNearest = iota
	roundUp
	roundDown
	roundToZero
)

// floatModes is what a kernel's execution modes say of the floats of each of floatWidths.
type floatModes struct {
	rounding [len(floatWidths)]int
	flushes  [len(floatWidths)]bool
}

// read passes over a mode that is not about floats.
func (m *floatModes) read(mode uint32, operands []uint32) {
	for i, width := range floatWidths {
		if len(operands) != 1 || operands[0] != width {
			continue
		}
		switch mode {
		case spirv.ExecutionModeDenormFlushToZero:
			m.flushes[i] = true
		case spirv.ExecutionModeRoundingModeRTPINTEL:
			m.rounding[i] = roundUp
		case spirv.ExecutionModeRoundingModeRTNINTEL:
			m.rounding[i] = roundDown
		case spirv.ExecutionModeRoundingModeRTZ:
			m.rounding[i] = roundToZero
		}
	}
}

// oneRounding is that of all the module's types of float. The GPU has one mode for them.
func (m *floatModes) oneRounding(t *translator) int {
	rounding, isFirst := roundToNearest, true
	for i, isUsed := range t.settings.hasFloats {
		if isUsed && !isFirst && m.rounding[i] != rounding {
			t.fail("this kernel asks for different roundings for floats of different widths, which is not supported")
		}
		if isUsed {
			rounding, isFirst = m.rounding[i], false
		}
	}
	return rounding
}

// control is the attribute that gives the modes to a kernel of explicit SIMD, as the bits of cr0.
func (m *floatModes) control(t *translator) string {
	if *m == (floatModes{}) {
		return ""
	}
	bits := m.oneRounding(t) << 4
	for i, keepsSubnormals := range [...]int{1024, 128, 64} {
		if !m.flushes[i] {
			bits |= keepsSubnormals
		}
	}
	return ` "VCFloatControl"="` + word(uint32(bits)).ref + `"`
}

// moduleSettings are those that SPIR-V gives to each kernel, and the compiler takes for the whole module.
type moduleSettings struct {
	hasFloats  [len(floatWidths)]bool
	hasKernel  bool
	rounding   int
	flushes    [len(floatWidths)]bool
	isLargeGRF bool
	// These are what only shaders must ask for.
	keepsFloatSubnormals, keepsSignedZeros, forbidsContraction bool
}

func (s *moduleSettings) noteFloatType(format spirv.Format) {
	for i, width := range floatWidths {
		s.hasFloats[i] = s.hasFloats[i] || format.Bits == int(width)
	}
}

func (s *moduleSettings) allowRegisters(count uint64) {
	const largeGRF = 256
	s.isLargeGRF = s.isLargeGRF || count >= largeGRF
}

func (s *moduleSettings) adopt(t *translator, m floatModes) {
	rounding := m.oneRounding(t)
	if s.hasKernel && (rounding != s.rounding || m.flushes != s.flushes) {
		t.fail("this kernel asks for another rounding or flushing of floats than the one before it, which is not supported")
	}
	s.hasKernel, s.rounding, s.flushes = true, rounding, m.flushes
}

// metadata writes the settings as docs/metadata.md describes.
func (s *moduleSettings) metadata(t *translator) (text string) {
	if s.isLargeGRF {
		text = "!opencl.compiler.options = !{" + t.stringsNode([]string{"-ze-opt-large-register-file"}) + "}\n"
	}
	var options []string
	if s.rounding != roundToNearest {
		options = append(options, t.node(`!{!"FloatRoundingMode", i32 %d}`, s.rounding))
	}
	for i, width := range floatWidths {
		switch {
		case s.flushes[i]:
			options = append(options, t.node(`!{!"FloatDenormMode%d", !"FLOAT_DENORM_FLUSH_TO_ZERO"}`, width))
		case t.isShader && s.hasFloats[i] && (width != 32 || s.keepsFloatSubnormals):
			// The dialect flushes them. But a half's are common numbers, and Vulkan keeps a double's.
			options = append(options, t.node(`!{!"FloatDenormMode%d", !"FLOAT_DENORM_RETAIN"}`, width))
		}
	}
	if options != nil {
		root := t.node(`!{!"ModuleMD", %s}`, t.node(`!{!"compOpt", %s}`, strings.Join(options, ", ")))
		text += "!IGCMetadata = !{" + root + "}\n"
	}
	return text
}
