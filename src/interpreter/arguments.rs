//! Arguments as a user types them: JSON numbers, booleans, `null`, strings, and arrays of 32-bit integers.

use serde_json::Value as Json;

use super::machine::Machine;
use super::{Datum, Eval, Halt, arithmetic};
use crate::ir::{Global, Type};

impl Machine<'_> {
    pub(super) fn arguments(&mut self, function: Global, text: &str) -> Eval<Vec<Datum>> {
        let module = self.module;
        let types = Vec::from_iter(module.args_of(function).iter().map(|&arg| module[arg].ty));
        let wrong = || {
            let types = Vec::from_iter(types.iter().map(|&ty| module.type_text(ty))).join(", ");
            Halt::Arguments(format!(
                "give the arguments ({types}) with commas between, as in 3, true, \"text\", [1, 2, 3]"
            ))
        };
        let given: Vec<Json> = serde_json::from_str(&format!("[{text}]"))
            .ok()
            .filter(|given: &Vec<Json>| given.len() == types.len())
            .ok_or_else(wrong)?;
        given.iter().zip(&types).map(|(given, &ty)| self.argument(given, ty)?.ok_or_else(wrong)).collect()
    }

    fn argument(&mut self, given: &Json, ty: Type) -> Eval<Option<Datum>> {
        let (is_pointer, is_float) =
            (self.module.types.address_space(ty).is_some(), self.module.types.float_kind(ty).is_some());
        let bytes = match given {
            Json::Null if is_pointer => return Ok(Some(Datum::Int(0))),
            Json::String(text) if is_pointer => Some([text.as_bytes(), &[0]].concat()),
            Json::Array(items) if is_pointer => items
                .iter()
                .map(|item| Some((item.as_i64()? as i32).to_le_bytes()))
                .collect::<Option<Vec<_>>>()
                .map(|items| items.concat()),
            Json::Number(number) if is_float => {
                return self.memory.bits(ty).map(|bits| Some(arithmetic::rounded(number.as_f64()?, bits)));
            }
            Json::Number(number) if !is_pointer => {
                return number.as_i128().map(|number| self.memory.decode(number as u128, ty)).transpose();
            }
            Json::Bool(value) if !is_pointer && !is_float => return Ok(Some(Datum::Int((*value).into()))),
            _ => None,
        };
        let Some(bytes) = bytes else { return Ok(None) };
        let address = self.memory.allocate(bytes.len() as u128)?;
        self.memory.write(address, &bytes).map(|()| Some(Datum::Int(address)))
    }
}
