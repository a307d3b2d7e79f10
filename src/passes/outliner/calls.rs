//! Building functions and calls.

use super::attributes;
use crate::ir::{
    AttrSet, Attribute, Call, Detail, Function, Global, GlobalData, GlobalKind, Inst, InstData, Name, Opcode,
    Signature, Type, TypeData, Value,
};
use crate::trace::Recorder;

/// Adds a function without a body, whose parameters have the types of `arguments` and no names yet.
pub(super) fn declare(
    rec: &mut Recorder,
    name: Vec<u8>,
    result: Type,
    arguments: &[Value],
    function_attrs: AttrSet,
    is_internal: bool,
) -> Global {
    let params = arguments.iter().map(|&argument| rec.type_of(argument)).collect();
    let ty = rec.ty(TypeData::Function { result, params, variadic: false });
    let attrs_of = |&argument: &Value| {
        rec.attr_set(attributes::is_swift_error(rec, argument).then_some(Attribute::keyword("swifterror")))
    };
    let signature = Signature {
        ty,
        convention: None,
        function_attrs,
        result_attrs: AttrSet::EMPTY,
        param_attrs: arguments.iter().map(attrs_of).collect(),
    };
    let mut header = GlobalData::new(
        rec.free_global_name(name),
        GlobalKind::Function(Function { signature, args: Vec::new(), blocks: Vec::new() }),
    );
    header.qualifiers.extend(is_internal.then(|| rec.symbol("internal")));
    rec.add_function(header, &vec![Name::None; arguments.len()])
}

pub(super) fn call_of(rec: &mut Recorder, callee: Global, arguments: &[Value]) -> InstData {
    let signature = Signature { function_attrs: AttrSet::EMPTY, ..rec.signature(callee).clone() };
    call_with(rec, callee, signature, arguments)
}

fn call_with(rec: &mut Recorder, callee: Global, signature: Signature, arguments: &[Value]) -> InstData {
    let (result, address) = (rec.types.function_parts(signature.ty).0, rec.address_of(callee));
    let call = Call { signature, tail: None, bundles: Vec::new() };
    InstData::new(Opcode::Call, result, arguments.iter().copied().chain([address]))
        .with_detail(Detail::Call(call.into()))
}

/// A call of `llvm.lifetime.start` or `llvm.lifetime.end`, in the form that the module uses: older ones pass a size first.
pub(super) fn lifetime_marker(rec: &mut Recorder, which: &str, local: Inst) -> InstData {
    let name = format!("llvm.lifetime.{which}.p{}", rec.types.address_space(rec[local].ty).unwrap_or(0));
    let marker = rec
        .global_named(name.as_bytes())
        .unwrap_or_else(|| declare(rec, name.into(), Type::VOID, &[local.into()], AttrSet::EMPTY, false));
    let calls = || {
        rec.definitions()
            .flat_map(|function| rec.locals(function))
            .filter_map(Value::as_inst)
            .filter(|&inst| rec.called_function(inst) == Some(marker))
    };
    let ty = rec
        .as_function(marker)
        .map(|function| function.signature.ty)
        .or_else(|| Some(rec[calls().next()?].call()?.signature.ty));
    let size_type = ty.and_then(|ty| rec.types.function_parts(ty).1.iter().rev().nth(1).copied());
    let arguments: Vec<Value> = size_type.map(|ty| rec.int(ty, -1).into()).into_iter().chain([local.into()]).collect();
    let params = arguments.iter().map(|&argument| rec.type_of(argument)).collect();
    let ty = rec.ty(TypeData::Function { result: Type::VOID, params, variadic: false });
    let param_attrs = vec![AttrSet::EMPTY; arguments.len()];
    call_with(
        rec,
        marker,
        Signature { ty, convention: None, function_attrs: AttrSet::EMPTY, result_attrs: AttrSet::EMPTY, param_attrs },
        &arguments,
    )
}

pub(super) fn store(value: Value, pointer: Value) -> InstData {
    InstData::new(Opcode::Store, Type::VOID, [value, pointer]).with_detail(Detail::Access(Default::default()))
}

pub(super) fn load(ty: Type, pointer: Value) -> InstData {
    InstData::new(Opcode::Load, ty, [pointer]).with_detail(Detail::Access(Default::default()))
}

/// The type of a pointer to a local.
pub(super) fn slot_type(rec: &mut Recorder) -> Type {
    rec.ty(TypeData::Pointer { address_space: rec.default_address_space('A') })
}
