package gen

import (
	"bytes"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/target"
)

func TestMesasFineDerivativeKeepsItsSwizzles(t *testing.T) {
	code := []byte{0x40, 0x01, 0x60, 0x00, 0xe8, 0x3a, 0xaf, 0x21, 0x84, 0x41, 0x64, 0x3a, 0x8e, 0x01, 0x6e, 0x00}
	insts, _, err := Decode(target.SKL, code)
	if err != nil {
		t.Fatal(err)
	}
	in := &insts[0]
	if got := in.Text(target.SKL); got != "add (8|M0) r13.0<1>:f -r12.0<4;4,1>.xyxy:f r12.0<4;4,1>.zwzw:f" {
		t.Errorf("the text is %s", got)
	}
	if first, second := in.Src[0].SrcOffset(7), in.Src[1].SrcOffset(4); first != 20 || second != 24 {
		t.Errorf("the sources are read at bytes %d and %d", first, second)
	}
	if again, _, err := Encode(target.SKL, insts); err != nil || !bytes.Equal(again, code) {
		t.Errorf("it encodes as % x, %v", again, err)
	}
	if in.Check(target.SKL) != NoRule || in.Check(target.TGLLP) != RuleEncoding {
		t.Error("only Gen9 has Align16")
	}
}
