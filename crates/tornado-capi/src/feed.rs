//! Drawing from a game: each item's mesh once, and then only the poses that change.

use std::mem::MaybeUninit;

use crate::handles::Registry;
use crate::memory::{List, given};
use crate::reading::within_tick;
use crate::records::{Piece, Place, Vector};
use crate::status::{Failure, Status, call};
use crate::world::World;

static FEEDS: Registry<tornado_sim::Feed> = Registry::new("feed");

/// Keeps one picture of a world up to date. What does not move costs nothing.
#[repr(C)]
pub struct Feed {
    pub id: u64,
}

/// Something rigid to draw. Its mesh and its colour never change: what snaps or tears gives way to new items.
#[repr(C)]
pub struct FeedItem {
    /// Small enough to index an array with. That of an item that has gone is given again, in a later update.
    pub id: u32,
    /// For tornado_feed_mesh(). Many items share a mesh, and the numbers count up from 0.
    pub mesh: u32,
    /// With `piece`: what it shows. A component is a fragment, and a face is the bar that carries it.
    pub piece_id: u64,
    pub piece: Piece,
    /// sRGB, from 0 to 1.
    pub colour: [f32; 3],
}

/// Where to draw an item's mesh: scale it, turn it, then move it.
#[repr(C)]
pub struct FeedPose {
    pub id: u32,
    /// From the origin that the update was given.
    pub position: Vector,
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    pub scale: Vector,
}

impl Feed {
    fn with(self, work: impl FnOnce(&mut tornado_sim::Feed) -> crate::status::Outcome) -> Status {
        call(|| FEEDS.with(self.id, work))
    }
}

/// Makes a feed, whose first update adds everything.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_feed_new(feed: Option<&mut MaybeUninit<Feed>>) -> Status {
    call(|| {
        given(feed, "feed")?.write(Feed { id: FEEDS.add(tornado_sim::Feed::default()) });
        Ok(())
    })
}

/// Frees a feed.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_feed_free(feed: Feed) -> Status {
    call(|| FEEDS.remove(feed.id))
}

/// Finds what has changed since the last update. Then read what was removed, what was added and the poses, in that order.
/// When `origin` changes, every pose is given again.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_feed_update(feed: Feed, world: World, fraction: f32, origin: Place) -> Status {
    let Place { x, y, z } = origin;
    world.with(|world| FEEDS.with(feed.id, |feed| Ok(feed.update(world, within_tick(fraction)?, [x, y, z])?)))
}

/// From now on, a house, a tree or the like is added only once it is within `range` of (x, z). Those that were added stay.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_feed_set_view_range(feed: Feed, x: f64, z: f64, range: f64) -> Status {
    feed.with(|feed| Ok(feed.set_view_range([x, z], range)?))
}

/// The ids of the items that went in the last update.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_feed_removed(feed: Feed, ids: Option<&mut List<u32>>) -> Status {
    feed.with(|feed| given(ids, "ids")?.fill(feed.removed().iter().copied()))
}

/// The items that came in the last update.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_feed_added(feed: Feed, items: Option<&mut List<FeedItem>>) -> Status {
    let item = |&tornado_sim::FeedItem { id, mesh, piece, colour, .. }: &_| {
        let (piece, piece_id) = Piece::of(piece).unwrap_or((Piece::Fragment, u64::MAX));
        FeedItem { id, mesh, piece_id, piece, colour }
    };
    feed.with(|feed| given(items, "items")?.fill(feed.added().iter().map(item)))
}

/// The poses of the items that came or moved in the last update.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_feed_poses(feed: Feed, poses: Option<&mut List<FeedPose>>) -> Status {
    let pose = |&tornado_sim::FeedPose { id, position, rotation, scale, .. }: &_| FeedPose {
        id,
        position: position.into(),
        rotation,
        scale: scale.into(),
    };
    feed.with(|feed| given(poses, "poses")?.fill(feed.poses().iter().map(pose)))
}

/// A mesh's corners, three to a triangle, counter-clockwise from outside. A face's is one triangle, with two sides.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_feed_mesh(feed: Feed, mesh: u32, corners: Option<&mut List<Vector>>) -> Status {
    feed.with(|feed| {
        let lack =
            || Failure(Status::BadInput, format!("there is no mesh {mesh}; the feed has {}", feed.meshes().len()));
        let own = feed.meshes().get(mesh as usize).ok_or_else(lack)?;
        given(corners, "corners")?.fill(own.indices.iter().map(|&corner| own.corners[corner as usize].into()))
    })
}
