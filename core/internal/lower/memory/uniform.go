package memory

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/opt"
	"github.com/genplay-dev/genplay/core/internal/sorting"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// MergeUniformLoads reads with one block message what a thread loads from neighbouring uniform addresses: a row of
// weights, or a tile's line in local memory. A load for each channel has room for four dwords, and a block for many more.
//
// Runs after layout-blocks, since only then is it known what is uniform. The back end takes the loads that it makes, of
// 8, 16 or 32 dwords, only from uniform addresses.
func MergeUniformLoads(f *ir.Func, t *target.Target) (changed bool) {
	if f.IsShader() || !slices.ContainsFunc(f.Blocks, hasManyLoads) {
		return false
	}
	m := &loadMerger{
		linearizer: linearizer{f: f}, target: t,
		Uniformity: analysis.FindUniform(f, analysis.Loops(f), f.Users()), merged: map[*ir.Value]mergedLoad{},
	}
	defer m.recycle()
	for _, block := range f.Blocks {
		m.planBlock(block)
	}
	if len(m.merged) == 0 {
		return false
	}
	f.Rewrite(m.rewrite)
	opt.DCE(f)
	return true
}

// blockDwords lists the sizes of a block, largest first.
var blockDwords = [...]int{32, 16, 8}

func isDwordLoad(v *ir.Value) bool {
	isPlain := v.IsIntrinsic(ir.SurfaceLoad) && !v.Flags.Has(ir.Volatile) && !v.Marked(ir.Unaligned)
	return isPlain && v.Type.Scalar().Bits == 32 && v.Type.Lanes() <= 4
}

// hasManyLoads reports whether a block's loads could fill the smallest block, to spare most kernels the analysis.
func hasManyLoads(b *ir.Block) bool {
	dwords := 0
	for _, v := range b.Instrs {
		if isDwordLoad(v) {
			dwords += v.Type.Lanes()
		}
	}
	return dwords >= blockDwords[len(blockDwords)-1]
}

type loadMerger struct {
	linearizer
	*analysis.Uniformity
	target *target.Target
	// rows has the loads since the last write to their memory, by neighbourhood.
	rows   [][]rowLoad
	merged map[*ir.Value]mergedLoad
}

// rowLoad is a load, and how many bytes it lies past the first of its row.
type rowLoad struct {
	load    *ir.Value
	address linear
	offset  int
}

func (r rowLoad) end() int { return r.offset + r.load.Type.StoreSize() }

// mergedLoad is a load that starts so many dwords into a block.
type mergedLoad struct {
	block *loadedBlock
	start int
}

type loadedBlock struct {
	dwords int
	// value is nil until the first of its loads is met.
	value *ir.Value
}

func (m *loadMerger) planBlock(block *ir.Block) {
	for _, v := range block.Instrs {
		switch {
		case isDwordLoad(v) && m.Uniform(v) && v.Surface() != ir.PrivateSurface:
			m.addLoad(v)
		case v.Effects()&ir.Writes != 0 || v.Flags.Has(ir.Volatile):
			written := analysis.Locate(v)
			m.closeRows(func(row []rowLoad) bool {
				read := analysis.Locate(row[0].load)
				read.Size = 0 // which stands for the whole row
				return read.MayOverlap(written)
			})
		}
	}
	m.closeRows(func([]rowLoad) bool { return true })
}

func (m *loadMerger) addLoad(v *ir.Value) {
	next := rowLoad{load: v, address: m.linearize(lowAddress(v))}
	for i := len(m.rows) - 1; i >= max(len(m.rows)-maxNeighbourhoods, 0); i-- {
		first := m.rows[i][0]
		distance := ir.SignExtend(next.address.constant-first.address.constant, lowAddress(v).Type.Bits)
		isAlike := first.load.Surface() == v.Surface() && first.load.Caching() == v.Caching() && haveOneUpperHalf(first.load, v)
		if isAlike && first.address.hasTermsOf(&next.address) && distance == int64(int16(distance)) && distance%dword == 0 {
			next.offset = int(distance)
			m.rows[i] = append(m.rows[i], next)
			return
		}
	}
	if len(m.rows) == maxNeighbourhoods {
		m.cover(m.rows[0])
		m.rows = slices.Delete(m.rows, 0, 1)
	}
	m.rows = append(m.rows, []rowLoad{next})
}

// lowAddress is a load's address, or the low half of one that is computed in halves.
func lowAddress(load *ir.Value) *ir.Value {
	if address := load.Args[1]; address.IsIntrinsic(ir.Pair) {
		return address.Args[0]
	}
	return load.Args[1]
}

func haveOneUpperHalf(a, b *ir.Value) bool {
	x, y := a.Args[1], b.Args[1]
	if !x.IsIntrinsic(ir.Pair) || !y.IsIntrinsic(ir.Pair) {
		return x.IsIntrinsic(ir.Pair) == y.IsIntrinsic(ir.Pair)
	}
	return ir.Same(x.Args[1], y.Args[1])
}

func (m *loadMerger) closeRows(ends func([]rowLoad) bool) {
	for _, row := range m.rows {
		if ends(row) {
			m.cover(row)
		}
	}
	m.rows = slices.DeleteFunc(m.rows, ends)
}

// cover makes blocks of a row's loads, from the lowest up. A block reads no byte that they do not.
func (m *loadMerger) cover(row []rowLoad) {
	row = slices.Clone(row)
	sorting.Stable(row, func(a, b rowLoad) int { return cmp.Compare(a.offset, b.offset) })
	for len(row) > 0 {
		taken := 1
		for _, dwords := range blockDwords {
			if count := m.filling(row, dwords); count > 0 {
				block := &loadedBlock{dwords: dwords}
				for _, r := range row[:count] {
					m.merged[r.load] = mergedLoad{block, (r.offset - row[0].offset) / dword}
				}
				taken = count
				break
			}
		}
		row = row[taken:]
	}
}

// filling counts the leading loads of a sorted row that a block of this size would take in, or is 0 if there can be none.
func (m *loadMerger) filling(row []rowLoad, dwords int) int {
	const mostRegisters = 2
	if dwords*dword > mostRegisters*m.target.GRFBytes || !m.canStartBlock(row[0]) {
		return 0
	}
	end, count, covered := row[0].offset+dwords*dword, 0, row[0].offset
	for count < len(row) && row[count].offset <= covered && row[count].end() <= end {
		covered = max(covered, row[count].end())
		count++
	}
	if covered < end {
		return 0
	}
	return count
}

// canStartBlock knows that the data port reads local memory only in whole owords, if at all.
func (m *loadMerger) canStartBlock(first rowLoad) bool {
	const owordShift = 4
	if m.target.HasLSC || first.load.Surface() != ir.LocalSurface {
		return true
	}
	return m.target.HasLocalBlocks && m.knownBits().Of(first.load.Args[1]).TrailingZeros() >= owordShift
}

func (m *loadMerger) rewrite(b *ir.Builder, v *ir.Value) *ir.Value {
	member, isMerged := m.merged[v]
	if !isMerged {
		return foldExtract(b, v)
	}
	block := member.block
	if block.value == nil {
		address := stepBack(b, lowAddress(v), member.start*dword)
		if v.Args[1].IsIntrinsic(ir.Pair) {
			address = b.Intrinsic(ir.Pair, ir.I64, address, v.Args[1].Args[1])
		}
		block.value = b.Like(v, ir.VectorType(v.Type.Scalar(), block.dwords), v.Args[0], address)
	}
	elements := make([]*ir.Value, v.Type.Lanes())
	for i := range elements {
		elements[i] = reinterpret(b, b.Extract(block.value, member.start+i), v.Type.Scalar())
	}
	if !v.Type.IsVector() {
		return elements[0]
	}
	return b.Compose(v.Type, elements...)
}

// stepBack gives the address that lies some bytes lower. It keeps the form that OffsetAddresses has given one.
func stepBack(b *ir.Builder, address *ir.Value, bytes int) *ir.Value {
	if bytes == 0 || address.Op != ir.OpAdd || address.Args[1].Op != ir.OpConst || address.Block != b.Block {
		return add(b, address, ir.ConstInt(address.Type, int64(-bytes)))
	}
	offset := address.Args[1].Int() - int64(bytes)
	lower := add(b, address.Args[0], ir.ConstInt(address.Type, offset))
	if offset > 0 && !lower.IsConstant() {
		lower.Flags = address.Flags & ir.NoUnsignedWrap
	}
	return lower
}
