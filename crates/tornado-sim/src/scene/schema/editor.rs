//! The scene's JSON Schema in the form that editors need.

use super::Node;
use crate::scene::Scene;
use schemars::{Schema, transform::transform_subschemas};
use serde_json::Value as Json;

impl Scene {
    /// A JSON Schema (draft 7) of scene files, with which an editor completes keys and marks mistakes.
    pub fn schema() -> String {
        let mut schema = Schema::try_from(Node::root().json().clone()).expect("a schema is an object");
        suit_editors(&mut schema);
        schema.insert("title".into(), "Tornado scene".into());
        format!("{:#}", schema.as_value())
    }
}

fn suit_editors(schema: &mut Schema) {
    transform_subschemas(&mut suit_editors, schema);
    // TOML has no null for an editor to offer.
    if schema.get("default").is_some_and(Json::is_null) {
        schema.remove("default");
    }
    let text = |keyword: &str| schema.get(keyword).and_then(Json::as_str);
    if let (Some(about), Some(unit)) = (text("description"), text("x-unit")) {
        schema.insert("description".into(), format!("{about} Unit: {unit}.").into());
    }
    if let (Some(own), Some(other)) = (schema.get("type").cloned(), schema.remove("x-or")) {
        schema.insert("type".into(), Json::Array(vec![own, other]));
    }
    refuse_unknown_keys(schema);
}

/// A table that comes in several kinds can only say which keys it has kind by kind.
fn refuse_unknown_keys(schema: &mut Schema) {
    let Some(shared) = schema.get("properties").and_then(Json::as_object).cloned() else { return };
    let usual = schema.get("x-default-choice").cloned();
    let Some(Json::Array(kinds)) = schema.get_mut("oneOf") else {
        schema.insert("additionalProperties".into(), false.into());
        return;
    };
    for kind in kinds {
        let Some(own) = kind["properties"].as_object_mut() else { continue };
        let implied = own.iter().find(|(_, node)| usual.is_some() && node.get("const") == usual.as_ref());
        let implied = implied.map(|(key, _)| Json::from(key.as_str()));
        own.extend(shared.keys().map(|key| (key.clone(), Json::Object(Default::default()))));
        if let Some(Json::Array(required)) = kind.get_mut("required") {
            required.retain(|key| Some(key) != implied.as_ref());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_tornado_has_its_own_keys_and_the_shared_ones() {
        let schema: Json = serde_json::from_str(&Scene::schema()).unwrap();
        assert_eq!(schema["additionalProperties"], false);
        let kinds = &schema["properties"]["tornado"]["items"]["oneOf"];
        let (swirl, lerp) = (&kinds[0], &kinds[1]);
        assert!(swirl["additionalProperties"] == false && swirl["properties"]["path"].is_object());
        assert!(swirl["properties"]["reach"]["description"].as_str().unwrap().ends_with("Unit: m."));
        assert!(lerp["properties"]["reach"].is_null());
        assert_eq!([swirl, lerp].map(|kind| kind["required"].to_string()), ["[]", r#"["model"]"#]);
    }
}
