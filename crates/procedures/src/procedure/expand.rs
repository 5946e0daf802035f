//! Putting values into the templates of steps.

use pagehand_sanitize::Error;
use pagehand_snapshot::internal::Parameters;
use serde_json::Value;

use crate::mistake::{excerpt, invalid};
use crate::step::{Body, Source, StepPath};
use crate::template::{self, Bindings, Syntax, names_element};
use crate::{Action, By, Rows, Step, Target};

/// Expands steps that have been shaped. Only the strings at the leaves change.
pub(super) fn expand_steps(
    steps: &mut [Value],
    bindings: &mut Bindings<'_>,
    parent: &StepPath,
) -> Result<(), Error> {
    for (index, step) in steps.iter_mut().enumerate() {
        let place = parent.child(index);
        if [&*step, &step["to"], &step["next"], &step["if"], &step["rows"], &step["rows"]["next"]]
            .iter()
            .any(|target| target.get("ref").is_some())
        {
            let advice = "Use text or selector, or take the step from browser_history.";
            return Err(place.locate_error(invalid(format!(
                "A ref lasts for one session, and cannot be stored. {advice}"
            ))));
        }
        let is_dialog = step["action"] == "dialog";
        for (key, value) in step.as_object_mut().into_iter().flatten() {
            match value {
                Value::Array(inner) if key == "steps" => expand_steps(inner, bindings, &place)?,
                _ => expand(key, value, !is_dialog && names_element(key), bindings)
                    .map_err(|error| place.locate_error(error))?,
            }
        }
    }
    Ok(())
}

/// Tells each target of `steps` which of its parts are parameters. `templates` are what they were expanded from.
pub(super) fn mark_parameters(steps: &mut [Step], templates: &[Value], bindings: &Bindings<'_>) {
    for (step, template) in steps.iter_mut().zip(templates) {
        if let Some(condition) = &mut step.condition {
            mark_target(&mut condition.target, &template["if"], bindings);
        }
        let inner = template["steps"].as_array().map_or(&[][..], Vec::as_slice);
        match &mut step.body {
            Body::Act(Action::Rows(rows)) => mark_rows(rows, template, bindings),
            Body::Act(action) => {
                for (target, template) in action.targets_mut().into_iter().zip([template, &template["to"]]) {
                    mark_target(target, template, bindings);
                }
            }
            Body::Repeat { steps, next, .. } => {
                mark_parameters(steps, inner, bindings);
                if let Some(next) = next {
                    mark_target(next, &template["next"], bindings);
                }
            }
            Body::Each { source, steps } => {
                mark_parameters(steps, inner, bindings);
                if let Source::Rows(rows) = source {
                    mark_rows(rows, &template["rows"], bindings);
                }
            }
        }
    }
}

fn mark_rows(rows: &mut Rows, template: &Value, bindings: &Bindings<'_>) {
    for (target, template) in [(&mut rows.target, template), (&mut rows.next, &template["next"])] {
        if let Some(target) = target {
            mark_target(target, template, bindings);
        }
    }
}

fn mark_target(target: &mut Target, template: &Value, bindings: &Bindings<'_>) {
    let values = |part: &Value| bindings.values_in(part.as_str().unwrap_or_default());
    let has_any = |part: &Value| !values(part).is_empty();
    target.has_parameter = has_any(&template["text"]);
    if let By::Locator(locator) = target.by_mut() {
        let parts = &template["locator"];
        let attributes = parts["attributes"].as_object().into_iter().flatten();
        locator.bind(Parameters {
            role: has_any(&parts["role"]),
            name: has_any(&parts["name"]),
            label: has_any(&parts["label"]),
            context: values(&parts["context"]),
            attributes: attributes
                .filter(|(_, value)| has_any(value))
                .map(|(name, _)| name.clone())
                .collect(),
            path: has_any(&parts["path"]),
        });
    }
}

fn expand(key: &str, value: &mut Value, in_target: bool, bindings: &mut Bindings<'_>) -> Result<(), Error> {
    match value {
        Value::String(text) => {
            let expanded = bindings.expand(text, Syntax::of(key))?;
            // An empty string counts as absent, which would point the step at something else.
            if in_target && expanded.is_empty() && template::literal(text).is_none() {
                return Err(invalid(format!(
                    "{} names an element, so its parameter cannot be empty.",
                    excerpt(text)
                )));
            }
            *text = expanded;
            Ok(())
        }
        Value::Array(items) => items.iter_mut().try_for_each(|item| expand(key, item, in_target, bindings)),
        Value::Object(fields) => fields.iter_mut().try_for_each(|(inner, value)| {
            // The keys of `attributes` are a page's names, and say nothing of the syntax.
            let inner = if key == "attributes" { key } else { inner };
            expand(inner, value, in_target || names_element(inner), bindings)
        }),
        _ => Ok(()),
    }
}
