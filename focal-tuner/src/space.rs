//! The configurations that the parameters and the restrictions allow.

use std::cell::RefCell;
use std::sync::Arc;

use focal_runtime::Result;

use crate::config::Config;
use crate::random::{Random, digest};
use crate::settings::{Parameter, Restriction, invalid};

/// A combination of values, by its number. The last parameter changes fastest.
pub(crate) type Point = u64;

/// Up to this many combinations, each is put to the restrictions. Of more, this many are.
const MOST_LISTED: u64 = 1 << 20;
/// The reference is looked for among this many combinations.
const MOST_SCANNED: u64 = 1 << 24;
/// With up to this many values, each is a neighbour of each other.
const FEW_VALUES: u64 = 16;

pub(crate) struct Space<'a> {
    parameters: &'a [Parameter],
    restrictions: &'a [Restriction<'a>],
    names: Arc<[String]>,
    combinations: u64,
    /// What the restrictions get. One is enough, and saves a million allocations.
    asked: RefCell<Config>,
    /// The first allowed point.
    first: Point,
    /// The allowed points in ascending order: all of them, or a fixed sample of a large space.
    listed: Vec<Point>,
}

impl<'a> Space<'a> {
    /// Each of `parameters` has a value.
    pub(crate) fn new(
        parameters: &'a [Parameter],
        restrictions: &'a [Restriction<'a>],
    ) -> Result<Self> {
        let mut counts = parameters.iter().map(|it| it.values.len() as u64);
        let Some(combinations) = counts.try_fold(1, u64::checked_mul) else {
            return invalid("the parameters have more combinations than the limit of 2^64 - 1");
        };
        let names: Arc<[String]> = parameters.iter().map(|it| it.name.clone()).collect();
        let mut space = Self {
            parameters,
            restrictions,
            asked: RefCell::new(Config::new(&names, vec![0; names.len()]).watched()),
            names,
            combinations,
            first: 0,
            listed: Vec::new(),
        };
        let first = space.in_order().next();
        space.listed = space.list();
        space.check_names()?;
        space.first = match first {
            Some(first) => first,
            None if combinations <= MOST_SCANNED => {
                return invalid(format!(
                    "the restrictions allow none of the {combinations} combinations"
                ));
            }
            None => {
                return invalid(format!(
                    "the restrictions allow none of the first {MOST_SCANNED} combinations; put \
                     each parameter's value for the reference first"
                ));
            }
        };
        if space.listed.is_empty() {
            return invalid(format!(
                "the restrictions allow too few of the {combinations} combinations for a search to \
                 find them; leave out values, or compute one parameter from another"
            ));
        }
        Ok(space)
    }

    fn list(&self) -> Vec<Point> {
        let mut points: Vec<Point> = if self.combinations <= MOST_LISTED {
            (0..self.combinations).collect()
        } else {
            let mut random = Random::new(0);
            let draws = 0..MOST_LISTED;
            draws.map(|_| random.below(self.combinations)).collect()
        };
        points.retain(|&point| self.allows(point));
        points.sort_unstable();
        points.dedup();
        points
    }

    /// Fails if a restriction has asked for a parameter that doesn't exist.
    pub(crate) fn check_names(&self) -> Result<()> {
        self.asked.borrow().check_names()
    }

    fn allows(&self, point: Point) -> bool {
        let mut config = self.asked.borrow_mut();
        self.write_values(point, &mut config.values);
        self.restrictions.iter().all(|allows| allows(&config))
    }

    /// The allowed points among the first combinations.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = Point> {
        let points = self.first..self.combinations.min(MOST_SCANNED);
        points.filter(|&point| self.allows(point))
    }

    pub(crate) fn listed(&self) -> &[Point] {
        &self.listed
    }

    /// The number of allowed points, unless the space is too large to count them.
    pub(crate) fn size(&self) -> Option<usize> {
        (self.combinations <= MOST_LISTED).then_some(self.listed.len())
    }

    /// Tells restrictions apart by what they allow.
    pub(crate) fn digest(&self) -> String {
        digest(std::iter::once(self.first).chain(self.listed.iter().copied()))
    }

    pub(crate) fn config(&self, point: Point) -> Config {
        let mut values = vec![0; self.parameters.len()];
        self.write_values(point, &mut values);
        Config::new(&self.names, values)
    }

    fn write_values(&self, mut point: Point, values: &mut [usize]) {
        for (parameter, value) in std::iter::zip(self.parameters, values).rev() {
            let count = parameter.values.len() as u64;
            *value = parameter.values[(point % count) as usize];
            point /= count;
        }
    }

    /// The allowed points that differ from `point` in one parameter. If that has many values, they
    /// are those at a distance of 1, 2, 4 and so on in its list.
    pub(crate) fn neighbours(&self, point: Point) -> Vec<Point> {
        let mut neighbours: Vec<Point> = Vec::new();
        let mut stride: u64 = 1;
        for parameter in self.parameters.iter().rev() {
            let count = parameter.values.len() as u64;
            let own = point / stride % count;
            for other in (0..count).filter(|&other| other != own) {
                if count <= FEW_VALUES || own.abs_diff(other).is_power_of_two() {
                    neighbours.push(point - own * stride + other * stride);
                }
            }
            stride *= count;
        }
        neighbours.retain(|&neighbour| self.allows(neighbour));
        neighbours
    }
}

/// The point that has the values of `value_of`. None if a parameter lacks its value.
pub(crate) fn point_of(
    parameters: &[Parameter],
    value_of: impl Fn(&str) -> Option<usize>,
) -> Option<Point> {
    parameters.iter().try_fold(0, |point: Point, parameter| {
        let value = value_of(&parameter.name)?;
        let index = parameter.values.iter().position(|&own| own == value)?;
        let count = parameter.values.len() as u64;
        point.checked_mul(count)?.checked_add(index as u64)
    })
}
