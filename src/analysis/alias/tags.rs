//! What metadata says about two accesses: `!tbaa`, and `!alias.scope` with `!noalias`.

use super::Harmless;
use crate::ir::{Inst, Md, Module};

/// Metadata is not verified, so types may run in a circle.
const MAX_TYPE_DEPTH: usize = 100;

pub(super) fn separate(module: &Module, a: Inst, b: Inst) -> Option<Harmless> {
    if excludes(module, a, b) || excludes(module, b, a) {
        return Some(Harmless::SeparateScopes);
    }
    let (a, b) = (TypeTag::of(module, a)?, TypeTag::of(module, b)?);
    let ancestors = |tag: TypeTag| {
        std::iter::successors(Some(tag.accessed), |&ty| module.md_references(ty).nth(1)).take(MAX_TYPE_DEPTH)
    };
    let common = ancestors(a).find(|&ty| ancestors(b).any(|other| other == ty))?;
    let overlap = a.may_hold(module, b, common).or_else(|| b.may_hold(module, a, common));
    (overlap != Some(true)).then_some(Harmless::UnrelatedTypes)
}

/// Whether, in some domain, `a` is declared apart from every scope that `b` is in.
fn excludes(module: &Module, a: Inst, b: Inst) -> bool {
    let scopes = |inst, kind| {
        Vec::from_iter(module.attached(inst, kind).into_iter().flat_map(|list| module.md_references(list)))
    };
    let (excluded, own) = (scopes(a, "noalias"), scopes(b, "alias.scope"));
    let domain = |&scope: &Md| module.md_references(scope).nth(1);
    own.iter()
        .any(|scope| own.iter().filter(|other| domain(other) == domain(scope)).all(|other| excluded.contains(other)))
}

/// An access to a value of one type, at an offset in an object of another.
#[derive(Clone, Copy)]
struct TypeTag {
    object: Md,
    accessed: Md,
    offset: u128,
}

impl TypeTag {
    fn of(module: &Module, inst: Inst) -> Option<Self> {
        let tag = module.attached(inst, "tbaa")?;
        // In older IR, a scalar type is its own tag.
        if module.md_heading(tag).is_some() {
            return Some(Self { object: tag, accessed: tag, offset: 0 });
        }
        let mut parts = module.md_references(tag);
        let (object, accessed, offset) = (parts.next()?, parts.next()?, module.md_integer(parts.next()?)?);
        module.md_heading(object).map(|_| Self { object, accessed, offset })
    }

    /// Whether the two overlap, if `part`'s object can lie in this one's.
    fn may_hold(self, module: &Module, part: Self, common: Md) -> Option<bool> {
        if self.accessed == self.object && self.accessed == common {
            return Some(true);
        }
        let inward =
            std::iter::successors(Some((self.object, self.offset)), |&(ty, offset)| field_at(module, ty, offset));
        let (ty, offset) = inward.take(MAX_TYPE_DEPTH).find(|&(ty, _)| ty == part.object)?;
        Some(offset == part.offset || ty == self.accessed || part.object == part.accessed)
    }
}

/// The member of `ty` that holds `offset`, and the offset within it. A scalar's one member is its parent type.
fn field_at(module: &Module, ty: Md, offset: u128) -> Option<(Md, u128)> {
    let parts: Vec<Md> = module.md_references(ty).skip(1).collect();
    let fields =
        parts.chunks(2).map(|pair| (pair[0], pair.get(1).and_then(|&start| module.md_integer(start)).unwrap_or(0)));
    fields.take_while(|field| field.1 <= offset).last().map(|(member, start)| (member, offset - start))
}
