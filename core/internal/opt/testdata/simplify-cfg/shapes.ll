; Short arms become selects and joined conditions. Memory and convergent operations stay behind their branch.
define i32 @diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = add i32 %x, 1
  br label %join
else:
  %b = mul i32 %x, 3
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %b, %else ]
  ret i32 %r
}
define void @both(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %second, label %done
second:
  %d = icmp eq i32 %x, 0
  br i1 %d, label %then, label %done
then:
  store i32 1, ptr %p, align 4
  br label %done
done:
  ret void
}
define void @threaded(i1 %c, ptr %p) {
entry:
  br i1 %c, label %second, label %test
second:
  %d = load i1, ptr %p, align 1
  br label %test
test:
  %all = phi i1 [ false, %entry ], [ %d, %second ]
  br i1 %all, label %then, label %done
then:
  store i32 1, ptr %p, align 4
  br label %done
done:
  ret void
}
define i32 @convergent_stays(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %sum = call i32 @llvm.genx.GenISA.WaveAll.i32(i32 %x, i8 0, i1 true, i32 0)
  br label %join
join:
  %r = phi i32 [ %sum, %then ], [ 0, %entry ]
  ret i32 %r
}
declare i32 @llvm.genx.GenISA.WaveAll.i32(i32, i8, i1, i32)
; ---- becomes
define i32 @diamond(i1 %c, i32 %x) {
entry:
  %a = add i32 %x, 1
  %b = mul i32 %x, 3
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}
define void @both(i1 %c, i32 %x, ptr %p) {
entry:
  %d = icmp eq i32 %x, 0
  %0 = and i1 %c, %d
  br i1 %0, label %then, label %done

then:
  store i32 1, ptr %p, align 4
  br label %done

done:
  ret void
}
define void @threaded(i1 %c, ptr %p) {
entry:
  br i1 %c, label %second, label %done

second:
  %d = load i1, ptr %p, align 1
  br i1 %d, label %then, label %done

then:
  store i32 1, ptr %p, align 4
  br label %done

done:
  ret void
}
define i32 @convergent_stays(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join

then:
  %sum = call i32 @llvm.genx.GenISA.WaveAll.i32(i32 %x, i8 0, i1 true, i32 0)
  br label %join

join:
  %r = phi i32 [ 0, %entry ], [ %sum, %then ]
  ret i32 %r
}
