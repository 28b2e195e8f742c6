package gen

// Where the operands are in each encoding: the destination first, then the sources.

var gen9Binary = [3]operandLayout{
	{
		typ: field{{40, 37}}, general: field{{35, 35}}, reg: field{{60, 53}}, offset: field{{52, 48}}, h: field{{62, 61}}, macro: field{{51, 48}},
		indirect: field{{63, 63}}, address: field{{60, 57}}, displacement: field{{47, 47}, {56, 48}},
	},
	{
		typ: field{{46, 43}}, general: field{{41, 41}}, immediate: field{{42, 42}}, reg: field{{76, 69}}, offset: field{{68, 64}},
		modifier: field{{78, 77}}, v: field{{88, 85}}, w: field{{84, 82}}, h: field{{81, 80}}, macro: field{{67, 64}},
		indirect: field{{79, 79}}, address: field{{76, 73}}, displacement: field{{95, 95}, {72, 64}},
	},
	{
		typ: field{{94, 91}}, general: field{{89, 89}}, immediate: field{{90, 90}}, reg: field{{108, 101}}, offset: field{{100, 96}},
		modifier: field{{110, 109}}, v: field{{120, 117}}, w: field{{116, 114}}, h: field{{113, 112}}, macro: field{{99, 96}},
		indirect: field{{111, 111}}, address: field{{108, 105}}, displacement: field{{121, 121}, {104, 96}},
	},
}

var gen9Ternary = [4]operandLayout{
	{
		typ: field{{48, 46}}, reg: field{{63, 56}}, offset: field{{55, 53}}, offsetUnit: 2, swizzle: field{{52, 49}}, macro: field{{52, 49}},
	},
	{
		typ: field{{45, 43}}, reg: field{{83, 76}}, offset: field{{75, 73}, {84, 84}}, offsetUnit: 1,
		modifier: field{{38, 37}}, replicate: field{{64, 64}}, swizzle: field{{72, 65}}, macro: field{{68, 65}},
	},
	{
		typ: field{{36, 36}}, reg: field{{104, 97}}, offset: field{{96, 94}, {105, 105}}, offsetUnit: 1,
		modifier: field{{40, 39}}, replicate: field{{85, 85}}, swizzle: field{{93, 86}}, macro: field{{89, 86}},
	},
	{
		typ: field{{35, 35}}, reg: field{{125, 118}}, offset: field{{117, 115}, {126, 126}}, offsetUnit: 1,
		modifier: field{{42, 41}}, replicate: field{{106, 106}}, swizzle: field{{114, 107}}, macro: field{{110, 107}},
	},
}

var xeBinary = [3]operandLayout{
	{
		typ: field{{39, 36}}, general: field{{50, 50}}, reg: field{{63, 56}}, offset: field{{55, 51}}, h: field{{49, 48}}, macro: field{{54, 51}},
		indirect: field{{35, 35}}, address: field{{63, 60}}, displacement: field{{59, 50}},
	},
	{
		typ: field{{43, 40}}, general: field{{66, 66}}, immediate: field{{46, 46}}, reg: field{{79, 72}}, offset: field{{71, 67}},
		modifier: field{{45, 44}}, v: field{{87, 84}}, w: field{{83, 81}}, h: field{{65, 64}}, macro: field{{70, 67}},
		indirect: field{{80, 80}}, address: field{{79, 76}}, displacement: field{{75, 66}},
	},
	{
		typ: field{{91, 88}}, general: field{{98, 98}}, immediate: field{{47, 47}}, reg: field{{111, 104}}, offset: field{{103, 99}},
		modifier: field{{121, 120}}, v: field{{119, 116}}, w: field{{115, 113}}, h: field{{97, 96}}, macro: field{{102, 99}},
		indirect: field{{112, 112}}, address: field{{111, 108}}, displacement: field{{107, 98}},
	},
}

var xeTernary = [4]operandLayout{
	{
		typ: field{{38, 36}}, general: field{{50, 50}}, reg: field{{63, 56}}, offset: field{{55, 51}},
		h: field{{48, 48}}, macro: field{{54, 51}},
	},
	{
		typ: field{{42, 40}}, general: field{{66, 66}}, immediate: field{{46, 46}}, reg: field{{79, 72}}, offset: field{{71, 67}},
		modifier: field{{45, 44}}, v: field{{43, 43}, {35, 35}}, h: field{{65, 64}}, macro: field{{70, 67}}, value: field{{79, 64}},
	},
	{
		typ: field{{90, 88}}, general: field{{98, 98}}, reg: field{{111, 104}}, offset: field{{103, 99}},
		modifier: field{{87, 86}}, v: field{{91, 91}, {83, 83}}, h: field{{97, 96}}, macro: field{{102, 99}},
	},
	{
		typ: field{{82, 80}}, general: field{{114, 114}}, immediate: field{{47, 47}}, reg: field{{127, 120}}, offset: field{{119, 115}},
		modifier: field{{85, 84}}, h: field{{113, 112}}, macro: field{{118, 115}}, value: field{{127, 112}},
	},
}

var xeHPCBinary = [3]operandLayout{
	{
		typ: field{{39, 36}}, general: field{{50, 50}}, reg: field{{63, 56}}, offset: field{{55, 51}, {33, 33}}, h: field{{49, 48}}, macro: field{{54, 51}},
		indirect: field{{35, 35}}, address: field{{63, 60}}, displacement: field{{59, 50}, {33, 33}},
	},
	{
		typ: field{{43, 40}}, general: field{{66, 66}}, immediate: field{{46, 46}}, reg: field{{79, 72}}, offset: field{{71, 67}, {87, 87}},
		modifier: field{{45, 44}}, v: field{{86, 84}}, w: field{{83, 81}}, h: field{{65, 64}}, macro: field{{70, 67}},
		indirect: field{{80, 80}}, address: field{{79, 76}}, displacement: field{{75, 66}, {87, 87}},
	},
	{
		typ: field{{91, 88}}, general: field{{98, 98}}, immediate: field{{47, 47}}, reg: field{{111, 104}}, offset: field{{103, 99}}, offsetUnit: 1,
		modifier: field{{121, 120}}, v: field{{118, 116}}, w: field{{115, 113}}, h: field{{97, 96}}, macro: field{{102, 99}},
		indirect: field{{112, 112}}, address: field{{111, 108}}, displacement: field{{107, 98}},
	},
}

var xeHPCTernary = [4]operandLayout{
	{
		typ: field{{38, 36}}, general: field{{50, 50}}, reg: field{{63, 56}}, offset: field{{55, 51}}, offsetUnit: 1,
		h: field{{48, 48}}, macro: field{{54, 51}},
	},
	{
		typ: field{{42, 40}}, general: field{{66, 66}}, immediate: field{{46, 46}}, reg: field{{79, 72}}, offset: field{{71, 67}}, offsetUnit: 1,
		modifier: field{{45, 44}}, v: field{{43, 43}, {35, 35}}, h: field{{65, 64}}, macro: field{{70, 67}}, value: field{{79, 64}},
	},
	{
		typ: field{{90, 88}}, general: field{{98, 98}}, reg: field{{111, 104}}, offset: field{{103, 99}}, offsetUnit: 1,
		modifier: field{{87, 86}}, v: field{{91, 91}, {83, 83}}, h: field{{97, 96}}, macro: field{{102, 99}},
	},
	{
		typ: field{{82, 80}}, general: field{{114, 114}}, immediate: field{{47, 47}}, reg: field{{127, 120}}, offset: field{{119, 115}}, offsetUnit: 1,
		modifier: field{{85, 84}}, h: field{{113, 112}}, macro: field{{118, 115}}, value: field{{127, 112}},
	},
}
