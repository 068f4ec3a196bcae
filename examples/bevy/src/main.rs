//! Storm chaser: steer the tornado with the arrow keys, drive after it with W, A, S and D, and wreck as much of the
//! street as you can in a minute. Space strikes lightning under the funnel, and R starts again. The score is in the window's title.

mod car;
mod faces;
mod pieces;

use bevy::prelude::*;
use car::Car;
use tornado_sim::{Scene, World as Simulation};

const ROUND_SECONDS: f64 = 60.0;
/// The tornado's speed over the ground, in m/s.
const SPEED: f64 = 14.0;
/// From the car, in its own axes.
const CAMERA_OFFSET: Vec3 = Vec3::new(0.0, 6.0, 16.0);
/// In seconds. A slower frame slows the game down.
const LONGEST_FRAME: f32 = 0.1;

#[derive(Resource)]
struct Storm {
    world: Simulation,
    car: Car,
    /// The state at the start, to go back to.
    opening: (Vec<u8>, Car),
    /// How far to draw between the last two ticks.
    fraction: f32,
}

impl Storm {
    fn position(&self) -> Vec3 {
        let funnel = self.world.funnels().next().expect("the level has a tornado");
        pieces::place(funnel.previous).lerp(pieces::place(funnel.position), self.fraction)
    }
}

fn main() -> tornado_sim::Result<AppExit> {
    let mut world = Simulation::new(&Scene::from_toml(include_str!("level.toml"))?)?;
    let car = Car::park(&mut world, [45.0, 0.0], Quat::from_rotation_y(std::f32::consts::FRAC_PI_2))?;
    let storm = Storm { opening: (world.checkpoint(), car.clone()), world, car, fraction: 0.0 };
    Ok(App::new()
        .add_plugins(DefaultPlugins)
        .insert_resource(storm)
        .insert_resource(ClearColor(Color::srgb(0.55, 0.62, 0.7)))
        .init_resource::<pieces::Pieces>()
        .add_systems(Startup, set_stage)
        .add_systems(Update, (steer, act, advance, draw_pieces, draw_faces, follow, show_score).chain())
        .run())
}

fn set_stage(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut paints: ResMut<Assets<StandardMaterial>>) {
    // The default tone mapping needs a feature that this example does without.
    commands.spawn((Camera3d::default(), bevy::core_pipeline::tonemapping::Tonemapping::None));
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(2.0, 3.0, 1.5).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(2000.0)))),
        MeshMaterial3d(paints.add(Color::srgb(0.4, 0.52, 0.3))),
    ));
}

fn axis(keys: &ButtonInput<KeyCode>, [more, less]: [KeyCode; 2]) -> f32 {
    f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))
}

/// Leads the tornado while an arrow is held, and stops it when they are let go.
fn steer(keys: Res<ButtonInput<KeyCode>>, mut storm: ResMut<Storm>, mut was_led: Local<bool>) -> Result {
    let [right, back] = [[KeyCode::ArrowRight, KeyCode::ArrowLeft], [KeyCode::ArrowDown, KeyCode::ArrowUp]];
    let way = (storm.car.heading * Vec3::new(axis(&keys, right), 0.0, axis(&keys, back))).xz();
    let is_led = way != Vec2::ZERO;
    if std::mem::replace(&mut *was_led, is_led) || is_led {
        let target = storm.position().xz() + 100.0 * way;
        storm.world.steer_tornado(0, target.as_dvec2().into(), SPEED)?;
    }
    Ok(())
}

fn act(keys: Res<ButtonInput<KeyCode>>, mut storm: ResMut<Storm>) -> Result {
    let (place, Storm { world, car, opening, .. }) = (storm.position(), &mut *storm);
    if keys.just_pressed(KeyCode::Space) {
        world.strike(place.as_dvec3().into(), 20.0, 80.0)?;
    }
    if keys.just_pressed(KeyCode::KeyR) {
        world.restore(&opening.0)?;
        car.clone_from(&opening.1);
    }
    Ok(())
}

fn advance(time: Res<Time>, keys: Res<ButtonInput<KeyCode>>, mut storm: ResMut<Storm>) -> Result {
    let (Storm { world, car, fraction, .. }, seconds) = (&mut *storm, time.delta_secs().min(LONGEST_FRAME));
    if world.seconds() < ROUND_SECONDS && seconds > 0.0 {
        let [wheel, pedal] = [[KeyCode::KeyD, KeyCode::KeyA], [KeyCode::KeyW, KeyCode::KeyS]].map(|it| axis(&keys, it));
        car.drive(world, wheel, pedal, seconds)?;
        *fraction = world.advance(seconds.into()).fraction;
        car.feel(world);
    }
    Ok(())
}

fn draw_pieces(storm: Res<Storm>, mut canvas: pieces::Canvas) {
    canvas.show(&storm.world, storm.fraction);
}

fn draw_faces(storm: Res<Storm>, mut canvas: faces::Canvas) -> Result {
    canvas.show(&storm.world, storm.fraction)
}

fn follow(storm: Res<Storm>, mut camera: Single<&mut Transform, With<Camera3d>>) {
    let Car { place, heading, .. } = storm.car;
    **camera = Transform::from_translation(place + heading * CAMERA_OFFSET).looking_at(place + 4.0 * Vec3::Y, Vec3::Y);
}

fn show_score(storm: Res<Storm>, mut window: Single<&mut Window>) {
    let (breaks, left) = (storm.world.counts().breaks, (ROUND_SECONDS - storm.world.seconds()).max(0.0).ceil());
    let hint = if left > 0.0 { "arrows steer, WASD drives, Space strikes" } else { "R plays again" };
    window.title = format!("Storm chaser: {breaks} broken, {} dents, {left} s left; {hint}", storm.car.dents);
}
