//! What a property's probe found.

use super::scope::Scope;
use crate::model::{Execution, Marker, Unjudged, Value};
use crate::suite::{Mistake, Probe};

pub fn answer(probe: &Probe, execution: &Execution) -> Result<Value, Unjudged> {
    let observations = &execution.observations;
    if let Some(mistake) = &observations.mistake {
        return Err(Unjudged::Broken(mistake.clone()));
    }
    if let Some(function) = execution.missing_function() {
        return Err(Unjudged::Inconclusive(format!("there is no {function}")));
    }
    match &observations.marker {
        Some(Marker::End) => Scope::new(execution, &probe.params, &[]).evaluate(&probe.value).map_err(|error| {
            if error.is::<Mistake>() {
                Unjudged::Broken(error.to_string())
            } else {
                Unjudged::Inconclusive(error.to_string())
            }
        }),
        Some(Marker::Unjudged(why)) => Err(why.clone()),
        _ => Err(Unjudged::Inconclusive(format!("the process {}", execution.process.ending))),
    }
}
