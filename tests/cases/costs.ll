; The tests compare the code size of each instruction with what opt reports, for several targets.
@near = dso_local global i32 0
@far = external global i32
declare i32 @printf(ptr, ...)
declare float @sqrtf(float)

define void @sizes(i1 %c, i8 %i8, i16 %i16, i32 %i32, i64 %i64, i128 %i128, float %f, <8 x float> %v, ptr %p) "target-cpu"="x86-64" {
  add i8 %i8, %i8
  mul i8 %i8, %i8
  mul i8 %i8, 8
  mul i8 %i8, -8
  udiv i8 %i8, 8
  udiv i8 %i8, 7
  sdiv i8 %i8, 8
  urem i8 %i8, 8
  srem i8 %i8, 8
  shl i8 %i8, %i8
  xor i8 %i8, %i8
  icmp slt i8 %i8, %i8
  select i1 %c, i8 %i8, i8 1
  trunc i8 %i8 to i1
  sitofp i8 %i8 to double
  fptoui float %f to i8
  ptrtoint ptr %p to i8
  inttoptr i8 %i8 to ptr
  call i8 @llvm.umin.i8(i8 %i8, i8 1)
  call i8 @llvm.sadd.sat.i8(i8 %i8, i8 1)
  call i8 @llvm.ctpop.i8(i8 %i8)
  call i8 @llvm.abs.i8(i8 %i8, i1 false)
  call i8 @llvm.ctlz.i8(i8 %i8, i1 true)
  call i8 @llvm.cttz.i8(i8 %i8, i1 false)
  call i8 @llvm.fshl.i8(i8 %i8, i8 1, i8 3)
  add i16 %i16, %i16
  mul i16 %i16, %i16
  mul i16 %i16, 8
  mul i16 %i16, -8
  udiv i16 %i16, 8
  udiv i16 %i16, 7
  sdiv i16 %i16, 8
  urem i16 %i16, 8
  srem i16 %i16, 8
  shl i16 %i16, %i16
  xor i16 %i16, %i16
  icmp slt i16 %i16, %i16
  select i1 %c, i16 %i16, i16 1
  trunc i16 %i16 to i1
  sitofp i16 %i16 to double
  fptoui float %f to i16
  ptrtoint ptr %p to i16
  inttoptr i16 %i16 to ptr
  call i16 @llvm.umin.i16(i16 %i16, i16 1)
  call i16 @llvm.sadd.sat.i16(i16 %i16, i16 1)
  call i16 @llvm.ctpop.i16(i16 %i16)
  call i16 @llvm.abs.i16(i16 %i16, i1 false)
  call i16 @llvm.ctlz.i16(i16 %i16, i1 true)
  call i16 @llvm.cttz.i16(i16 %i16, i1 false)
  call i16 @llvm.fshl.i16(i16 %i16, i16 1, i16 3)
  add i32 %i32, %i32
  mul i32 %i32, %i32
  mul i32 %i32, 8
  mul i32 %i32, -8
  udiv i32 %i32, 8
  udiv i32 %i32, 7
  sdiv i32 %i32, 8
  urem i32 %i32, 8
  srem i32 %i32, 8
  shl i32 %i32, %i32
  xor i32 %i32, %i32
  icmp slt i32 %i32, %i32
  select i1 %c, i32 %i32, i32 1
  trunc i32 %i32 to i1
  sitofp i32 %i32 to double
  fptoui float %f to i32
  ptrtoint ptr %p to i32
  inttoptr i32 %i32 to ptr
  call i32 @llvm.umin.i32(i32 %i32, i32 1)
  call i32 @llvm.sadd.sat.i32(i32 %i32, i32 1)
  call i32 @llvm.ctpop.i32(i32 %i32)
  call i32 @llvm.abs.i32(i32 %i32, i1 false)
  call i32 @llvm.ctlz.i32(i32 %i32, i1 true)
  call i32 @llvm.cttz.i32(i32 %i32, i1 false)
  call i32 @llvm.fshl.i32(i32 %i32, i32 1, i32 3)
  add i64 %i64, %i64
  mul i64 %i64, %i64
  mul i64 %i64, 8
  mul i64 %i64, -8
  udiv i64 %i64, 8
  udiv i64 %i64, 7
  sdiv i64 %i64, 8
  urem i64 %i64, 8
  srem i64 %i64, 8
  shl i64 %i64, %i64
  xor i64 %i64, %i64
  icmp slt i64 %i64, %i64
  select i1 %c, i64 %i64, i64 1
  trunc i64 %i64 to i1
  sitofp i64 %i64 to double
  fptoui float %f to i64
  ptrtoint ptr %p to i64
  inttoptr i64 %i64 to ptr
  call i64 @llvm.umin.i64(i64 %i64, i64 1)
  call i64 @llvm.sadd.sat.i64(i64 %i64, i64 1)
  call i64 @llvm.ctpop.i64(i64 %i64)
  call i64 @llvm.abs.i64(i64 %i64, i1 false)
  call i64 @llvm.ctlz.i64(i64 %i64, i1 true)
  call i64 @llvm.cttz.i64(i64 %i64, i1 false)
  call i64 @llvm.fshl.i64(i64 %i64, i64 1, i64 3)
  add i128 %i128, %i128
  mul i128 %i128, %i128
  mul i128 %i128, 8
  mul i128 %i128, -8
  udiv i128 %i128, 8
  udiv i128 %i128, 7
  sdiv i128 %i128, 8
  urem i128 %i128, 8
  srem i128 %i128, 8
  shl i128 %i128, %i128
  xor i128 %i128, %i128
  icmp slt i128 %i128, %i128
  select i1 %c, i128 %i128, i128 1
  trunc i128 %i128 to i1
  sitofp i128 %i128 to double
  fptoui float %f to i128
  ptrtoint ptr %p to i128
  inttoptr i128 %i128 to ptr
  call i128 @llvm.umin.i128(i128 %i128, i128 1)
  call i128 @llvm.sadd.sat.i128(i128 %i128, i128 1)
  call i128 @llvm.ctpop.i128(i128 %i128)
  call i128 @llvm.abs.i128(i128 %i128, i1 false)
  call i128 @llvm.ctlz.i128(i128 %i128, i1 true)
  call i128 @llvm.cttz.i128(i128 %i128, i1 false)
  call i128 @llvm.fshl.i128(i128 %i128, i128 1, i128 3)
  zext i8 %i8 to i32
  zext i32 %i32 to i64
  sext i32 %i32 to i64
  trunc i64 %i64 to i16
  fdiv float %f, %f
  frem float %f, %f
  select i1 %c, float %f, float 1.0
  fpext float %f to double
  bitcast float %f to i32
  fadd <8 x float> %v, %v
  freeze i32 %i32
  alloca i32
  alloca i32, i32 %i32
  %byte = load i8, ptr %p
  sext i8 %byte to i32
  %element = getelementptr i32, ptr %p, i64 %i64
  store i32 1, ptr %element
  store i32 1, ptr %p
  getelementptr i8, ptr %p, i64 %i64
  getelementptr { i32, i64 }, ptr %p, i64 0, i32 0
  getelementptr { i32, i64 }, ptr %p, i64 0, i32 1
  getelementptr [3 x i32], ptr %p, i64 %i64
  getelementptr [2 x i8], ptr %p, i64 %i64, i64 %i64
  getelementptr i8, ptr %p, i64 5000000000
  getelementptr i32, ptr @near, i64 %i64
  getelementptr [3 x i8], ptr @near, i64 %i64
  getelementptr i32, ptr @far, i64 1
  call i32 (ptr, ...) @printf(ptr %p, i32 1, i32 2)
  call void %p(i32 1, i32 2)
  call float @sqrtf(float %f)
  call float @llvm.fabs.f32(float %f)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 8, i1 false)
  call void @llvm.assume(i1 %c)
  call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %i32, i32 3)
  ret void
}
