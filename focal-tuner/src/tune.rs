//! Answering a tuner: from what is remembered, or else with a search.

use std::thread;
use std::time::Instant;

use focal_runtime::{KernelSource, Queue, Result};

use crate::bench::{Bench, compared};
use crate::builds::Builds;
use crate::closures::{Bind, Verify};
use crate::judge::Judge;
use crate::key::key;
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::report::{Report, no_right_candidate};
use crate::results::{Record, Store};
use crate::search::Search;
use crate::session::Session;
use crate::settings::{Restriction, Settings, invalid};
use crate::space::Space;
use crate::tuned::Tuned;
use crate::variants::Variants;

pub(crate) fn tune<K: Clone + Send>(
    settings: &Settings,
    restrictions: &[Restriction<'_>],
    tests: &[Box<Verify<'_>>],
    q: &Queue,
    source: &KernelSource<K>,
    closure: &mut Bind<'_, K>,
) -> Result<Tuned<K>> {
    settings.check()?;
    let space = Space::new(&settings.parameters, restrictions)?;
    let ctx = q.context();
    let variants = Variants {
        ctx,
        source,
        settings,
    };
    let key = key(&variants, &space, q.device(), closure, tests)?;
    let store = Store::new(key, &space, settings.file.as_deref(), ctx.cache_folder());
    let (record, evaluations) = recall_or_search(&variants, &space, store, q, closure, tests)?;

    let Some(mut report) = Report::new(settings, q.device(), &space, &record, evaluations) else {
        return invalid(no_right_candidate(&space, &record));
    };
    let config = report.winner().config().watched();
    let kernel = variants.plain(&config)?;
    let launch = closure(&kernel, &config);
    config.check_names()?;
    let launch = launch?;
    report.is_unchecked = tests.is_empty() && compared(&launch, &settings.ignored).is_empty();
    Ok(Tuned {
        launch,
        kernel,
        report,
    })
}

/// The record of a search that has ended, and the number of evaluations that it took now.
fn recall_or_search<K: Clone + Send>(
    variants: &Variants<'_, K>,
    space: &Space<'_>,
    mut store: Store<'_>,
    q: &Queue,
    closure: &mut Bind<'_, K>,
    tests: &[Box<Verify<'_>>],
) -> Result<(Record, usize)> {
    let settings = variants.settings;
    let is_answer = |record: &Record| {
        !settings.is_fresh && !record.finalists.is_empty() && has_ended(settings, space, record)
    };
    let record = store.load()?;
    if is_answer(&record) {
        return Ok((record, 0));
    }

    let progress = Progress::new(settings, space.size());
    progress.say("waiting until no other process runs this search");
    store.wait_for_turn(settings.is_fresh)?;
    let mut record = store.load()?;
    if is_answer(&record) {
        return Ok((record, 0));
    }
    // The key doesn't cover the closure, which the user may have mended since.
    let has_failed = record.best_time().is_none() && has_ended(settings, space, &record);
    if settings.is_fresh || has_failed {
        record = Record::default();
    }

    let bench = Bench::new(q, &settings.ignored)?;
    thread::scope(|scope| {
        let search = resumed(settings, space, &record);
        let builds = Builds::new(variants, q.device(), scope);
        let mut session = Session {
            settings,
            space,
            pipeline: Pipeline::new(space, variants, search, builds),
            judge: Judge::new(bench, variants, closure, tests),
            store,
            record,
            progress,
            counted_until: Instant::now(),
            evaluations: 0,
        };
        session.run()?;
        Ok((session.record, session.evaluations))
    })
}

/// The search that goes on from the best candidate in `record`.
fn resumed<'a>(settings: &Settings, space: &'a Space<'a>, record: &Record) -> Search<'a> {
    let mut search = Search::new(space, settings.seed);
    for (point, outcome) in &record.evaluations {
        search.report(*point, outcome.as_ref().ok().copied());
    }
    search
}

fn has_ended(settings: &Settings, space: &Space<'_>, record: &Record) -> bool {
    settings.is_budget_spent(record.evaluations.len(), record.spent)
        || resumed(settings, space, record).propose().is_none()
}
