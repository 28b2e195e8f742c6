package launch

import (
	"math"
	"strconv"
	"strings"
)

// Format writes an element with as few digits as read back to the same bits.
func (t Type) Format(bits uint64) string {
	switch {
	case t.IsSigned():
		return strconv.FormatInt(t.Int(bits), 10)
	case !t.IsFloat():
		return strconv.FormatUint(bits, 10)
	}
	x := t.Float(bits)
	notation := byte('g')
	if size := math.Abs(x); 1e-4 <= size && size < 1e9 {
		notation = 'f'
	}
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(x, notation, -1, max(32, 8*t.Size())), "+"))
}
