//! Finding the boxes inside a building that floors and inner walls can fill without showing.

use super::depth_views::DepthViews;
use crate::{model::fitting::Room, support::bounds::Bounds};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// In metres: the framer's storey, a room's least width, and how far it keeps from the walls.
pub(super) const STOREY: f64 = 2.6;
const NARROWEST: f64 = 2.4;
const MARGIN: f64 = 0.3;
const MOST_ROOMS: usize = 5;

/// The tallest and the largest come first.
pub(super) fn find(sight: &DepthViews, bounds: Bounds) -> Vec<Room> {
    let step = (bounds.size().xz().max_element() / 80.0).max(0.2);
    let [columns, rows] = (bounds.size().xz() / step).ceil().as_usizevec2().to_array();
    let place = |column: usize, row: usize| bounds.low.xz() + DVec2::new(column as f64, row as f64) * step;
    let storeys_at = |at: DVec2| {
        let level = |height: f64| DVec3::new(at.x, height * STOREY, at.y);
        let fits = |&storey: &u8| {
            let is_walled = [0.65, 0.9].iter().all(|up| sight.is_walled(level(f64::from(storey) + up), MARGIN));
            is_walled && sight.is_roofed(level(f64::from(storey) + 1.0), 0.15)
        };
        (0..3).take_while(fits).count() as u8
    };
    let row = |row| Vec::from_iter((0..columns).map(|column| storeys_at(place(column, row))));
    let (mut heights, mut rooms) = (Vec::from_iter((0..rows).map(row)), Vec::new());
    for storeys in (1..=3).rev() {
        let least = (NARROWEST * if storeys > 1 { 1.5 } else { 1.0 } / step).ceil() as usize + 1;
        while let Some([low, high]) = largest_rectangle(&heights, storeys, least).filter(|_| rooms.len() < MOST_ROOMS) {
            heights[low[1]..=high[1]].iter_mut().for_each(|row| row[low[0]..=high[0]].fill(0));
            rooms.push(Room { corners: [low, high].map(|[column, row]| place(column, row).into()), storeys });
        }
    }
    rooms
}

/// Its first and its last cell, each as a column and a row. It is `least` cells a side or more.
fn largest_rectangle(heights: &[Vec<u8>], height: u8, least: usize) -> Option<[[usize; 2]; 2]> {
    let (mut runs, mut best) = (vec![0; heights.first()?.len()], (0, None));
    for (row, cells) in heights.iter().enumerate() {
        runs.iter_mut().zip(cells).for_each(|(run, &cell)| *run = if cell >= height { *run + 1 } else { 0 });
        for first in 0..runs.len() {
            let mut deep = usize::MAX;
            for (last, &run) in runs.iter().enumerate().skip(first).take_while(|&(_, &run)| run >= least) {
                deep = deep.min(run);
                let wide = last + 1 - first;
                if wide >= least && wide * deep > best.0 {
                    best = (wide * deep, Some([[first, row + 1 - deep], [last, row]]));
                }
            }
        }
    }
    best.1
}
