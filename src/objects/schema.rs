//! The attributes and blocks of a resource type.

use std::collections::BTreeMap;

use super::typed_json::type_from_json;
use crate::value::{Attribute, Marks, Presence, Step, Text, Type, Value, Visit};

/// A resource type, a nested block or a nested attribute's object.
#[derive(Debug)]
pub struct Schema {
    pub fields: BTreeMap<Text, Field>,
    /// The object type of its values.
    pub ty: Type,
    pub has_sensitive: bool,
}

#[derive(Debug, Default)]
pub struct Field {
    /// A constraint: the attributes of a nested attribute may be optional.
    pub ty: Type,
    pub is_required: bool,
    pub is_settable: bool,
    pub is_computed: bool,
    pub is_sensitive: bool,
    pub is_write_only: bool,
    pub is_block: bool,
    /// It is part of an attribute's type, so the schema does not say whether it is computed.
    pub is_implied: bool,
    pub nested: Option<Nested>,
    /// Older providers let an attribute that is a list or set of objects be written as blocks.
    /// They also fill in whatever such a block leaves out.
    pub as_blocks: Option<Nested>,
}

#[derive(Debug)]
pub struct Nested {
    pub mode: Nesting,
    pub schema: Schema,
    pub least: usize,
    pub most: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    Single,
    /// Like `Single`, but never null.
    Group,
    List,
    Set,
    Map,
}

/// What a schema says of the part of an object at some path.
pub enum Spot<'a> {
    /// The object itself, or that of a nested block or attribute.
    Object(&'a Schema),
    Field(&'a Field),
    /// Somewhere inside a plain attribute.
    Beyond,
}

impl Schema {
    /// The older plugin SDK gives each type an `id` that is both optional and computed. Its schemas do not show which
    /// arguments have a default, nor which blocks are computed.
    pub fn is_of_older_sdk(&self) -> bool {
        self.fields.get("id").is_some_and(|id| id.is_computed && id.is_settable)
    }

    pub fn locate(&self, path: &[Step]) -> Spot<'_> {
        let [Step::Attribute(name), rest @ ..] = path else {
            return if path.is_empty() { Spot::Object(self) } else { Spot::Beyond };
        };
        let Some(field) = self.fields.get(name) else { return Spot::Beyond };
        match field.objects() {
            _ if rest.is_empty() => Spot::Field(field),
            Some(Nested { mode: Nesting::Single | Nesting::Group, schema, .. }) => schema.locate(rest),
            Some(nested) => nested.schema.locate(&rest[1..]),
            None => Spot::Beyond,
        }
    }

    /// The object with a mark on each attribute that is sensitive.
    pub fn masked(&self, object: &Value) -> Value {
        object.rewrite(|path, value| match self.locate(&path.0) {
            Spot::Field(field) if field.is_sensitive => Visit::Replace(value.clone().with_marks(&Marks::sensitive())),
            Spot::Object(schema) | Spot::Field(Field { nested: Some(Nested { schema, .. }), .. })
                if schema.has_sensitive =>
            {
                Visit::Enter
            }
            _ => Visit::Keep,
        })
    }

    pub(super) fn decode(block: &Value, path: &str) -> Result<Self, String> {
        if block.entries().is_none() {
            return Err(format!("`{path}block` is not an object"));
        }
        let mut fields = BTreeMap::new();
        for (section, is_block) in [("attributes", false), ("block_types", true)] {
            for (name, raw) in block.get(section).and_then(Value::entries).unwrap_or_default() {
                fields.insert(name.clone(), Field::decode(raw, is_block, &format!("{path}{name}"))?);
            }
        }
        Ok(Self::of(fields))
    }

    pub fn of(fields: BTreeMap<Text, Field>) -> Self {
        let ty = Type::object(fields.iter().map(|(name, field)| (name.clone(), field.ty.without_optional())));
        let is_sensitive =
            |field: &Field| field.is_sensitive || field.nested.iter().any(|inner| inner.schema.has_sensitive);
        Self { has_sensitive: fields.values().any(is_sensitive), fields, ty }
    }

    /// The type of a nested attribute's object as it may be written, with attributes left out.
    fn constraint(&self) -> Type {
        let attributes = self.fields.iter().map(|(name, field)| Attribute {
            name: name.clone(),
            ty: field.ty.clone(),
            presence: if field.is_required { Presence::Required } else { Presence::Optional },
        });
        Type::with_attributes(attributes.collect())
    }
}

impl Field {
    /// How its objects are laid out, if it holds any.
    pub fn objects(&self) -> Option<&Nested> {
        self.nested.as_ref().or(self.as_blocks.as_ref())
    }

    /// Whether this configured value means that nothing is written.
    pub fn is_left_out(&self, value: &Value) -> bool {
        value.is_null() || self.is_block && value.is_known() && value.bare().children().next().is_none()
    }

    /// Whether the provider may give it a value when it is left out.
    pub fn may_be_filled(&self, is_of_older_sdk: bool) -> bool {
        // That SDK's only single block is `timeouts`.
        let is_single_block = self.is_block && self.nested.as_ref().is_some_and(|inner| inner.mode == Nesting::Single);
        self.is_computed || is_of_older_sdk && !self.is_write_only && !is_single_block
    }

    fn decode(raw: &Value, is_block: bool, path: &str) -> Result<Self, String> {
        let says = |flag: &str| raw.get(flag) == Some(&Value::Bool(true));
        let nested = if is_block { Some(raw) } else { raw.get("nested_type") };
        let nested = nested.map(|nested| Nested::decode(nested, is_block, path)).transpose()?;
        let ty = match &nested {
            None => type_from_json(raw.get("type").unwrap_or(&Value::NULL))
                .map_err(|cause| format!("the attribute `{path}` has {cause}"))?,
            Some(Nested { mode, schema, .. }) => {
                let object = if is_block { schema.ty.clone() } else { schema.constraint() };
                match mode {
                    Nesting::Single | Nesting::Group => object,
                    // Blocks whose types may differ are held in a tuple or object instead.
                    Nesting::List | Nesting::Map if is_block && object.has_any() => Type::Any,
                    Nesting::List => Type::list(object),
                    Nesting::Set => Type::set(object),
                    Nesting::Map => Type::map(object),
                }
            }
        };
        let as_blocks = nested.is_none().then(|| Nested::of_attribute(&ty)).flatten();
        Ok(Self {
            ty,
            is_required: says("required"),
            is_settable: says("required") || says("optional") || !says("computed"),
            is_computed: says("computed"),
            is_sensitive: says("sensitive"),
            is_write_only: says("write_only"),
            is_block,
            is_implied: false,
            as_blocks,
            nested,
        })
    }
}

impl Nested {
    fn of_attribute(ty: &Type) -> Option<Self> {
        let (mode, object) = match ty {
            Type::List(object) if matches!(**object, Type::Object(_)) => (Nesting::List, object),
            Type::Set(object) if matches!(**object, Type::Object(_)) => (Nesting::Set, object),
            _ => return None,
        };
        let field = |ty: &Type| Field {
            ty: ty.clone(),
            is_settable: true,
            is_computed: true,
            is_implied: true,
            as_blocks: Self::of_attribute(ty),
            ..Field::default()
        };
        let fields =
            object.attributes().iter().map(|attribute| (attribute.name.clone(), field(&attribute.ty))).collect();
        let schema = Schema { fields, ty: object.without_optional(), has_sensitive: false };
        Some(Self { mode, schema, least: 0, most: usize::MAX })
    }

    fn decode(raw: &Value, is_block: bool, path: &str) -> Result<Self, String> {
        let mode = match raw.get("nesting_mode").and_then(Value::as_str) {
            Some("single") => Nesting::Single,
            Some("group") => Nesting::Group,
            Some("list") => Nesting::List,
            Some("set") => Nesting::Set,
            Some("map") => Nesting::Map,
            _ => return Err(format!("`{path}` has no valid `nesting_mode`")),
        };
        let count = |name: &str| usize::try_from(raw.get(name)?.as_number()?.to_i64()?).ok().filter(|count| *count > 0);
        let schema =
            Schema::decode(if is_block { raw.get("block").unwrap_or(&Value::NULL) } else { raw }, &format!("{path}."))?;
        let most = if matches!(mode, Nesting::Single | Nesting::Group) { Some(1) } else { count("max_items") };
        Ok(Self { mode, schema, least: count("min_items").unwrap_or(0), most: most.unwrap_or(usize::MAX) })
    }
}
