//! The looks that components can have.

/// What a [`Component`](crate::Component) looks like. Unless another is named, a sheet has a back of raw board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Surface {
    /// Its colour alone, on every side.
    Paint,
    /// Sawn timber, with the grain along y.
    Wood,
    /// Chipboard or plywood.
    Board,
    /// Board, with plaster on its back.
    Sheathing,
    /// Rows of shingles along x.
    Shingles,
    /// Lapped boards along x.
    Siding,
    /// Courses of bricks along x.
    Brick,
    /// Boards along y, on both sides.
    Planks,
    /// Sheet metal with ribs along y, on both sides.
    Metal,
    /// Glass in a frame.
    Window,
    /// A door in a frame.
    Door,
    /// Insulation, with plaster on its back.
    Insulation,
    /// Concrete, on every side.
    Concrete,
    /// A road along y, with its middle where the pattern's x is zero.
    Asphalt,
    /// Gravel or soil, on every side.
    Gravel,
    /// Bark.
    Bark,
    /// Leaves or needles.
    Leaves,
    /// A car's windows, with its roof toward x.
    Cab,
    /// A wall with a window every 3 m along x, from the pattern's zero, and every 3.2 m up.
    Facade,
    /// Water.
    Water,
}
