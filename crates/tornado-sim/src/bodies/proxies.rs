//! Bodies as proxies in the debris solver, and the impulses that they bring back from it.

use super::{
    RigidBodies,
    engine::{Engine, Handle, solid},
};
use crate::{
    debris::{BodyProxy, Motion, ProxyResponse},
    scene::Scene,
};
use glam::{Mat3, Vec3};
use rapier3d::parry::shape::SharedShape;

impl RigidBodies {
    /// Lists every body, in the order of their ids.
    pub fn list_proxies(&mut self, scene: &Scene, proxies: &mut Vec<BodyProxy>) {
        proxies.clear();
        if self.len() > 0 {
            let engine = self.engine_with_arrivals(scene);
            proxies.extend(self.states.iter().zip(&self.handles).map(|(state, &handle)| {
                let mut proxy = engine.proxy(state.id, handle);
                proxy.motion.centre += self.origin;
                proxy
            }));
            self.engine = Some(engine);
        }
    }

    /// The shape of the body at `index` in the order of ids.
    pub fn solid(&self, index: usize) -> SharedShape {
        solid(&self.state(index).properties, 1.0)
    }

    /// Before Rapier's step.
    pub fn start_answers(&mut self, proxies: &[BodyProxy]) {
        let Some(engine) = &mut self.engine else { return };
        for ((proxy, state), &handle) in proxies.iter().zip(&mut self.states).zip(&self.handles) {
            if proxy.answer.wakes {
                engine.add_velocity(handle, Vec3::ZERO);
                self.awake += usize::from(!std::mem::replace(&mut state.awake, true));
            }
            if proxy.answer != ProxyResponse::default() {
                engine.nudge(handle, proxy.answer.early);
                self.held.push(proxy.id);
            }
        }
    }

    /// After it, when some may have gone or fallen asleep.
    pub fn finish_answers(&mut self, proxies: &[BodyProxy]) {
        for BodyProxy { id, answer, .. } in proxies.iter().filter(|proxy| proxy.answer.early != proxy.answer.whole) {
            let index = self.index_of(*id).filter(|&index| self.states.get(index).is_some_and(|state| state.awake));
            if let Some((index, engine)) = index.zip(self.engine.as_mut()) {
                let rest = [0, 1].map(|part| answer.whole[part] - answer.early[part]);
                [self.states[index].velocity, self.states[index].spin] =
                    engine.nudge(self.handles[index], rest).map(Into::into);
            }
        }
    }
}

impl Engine {
    /// Its centre is measured from the bodies' origin.
    fn proxy(&self, id: u64, handle: Handle) -> BodyProxy {
        let body = &self.physics.bodies[handle];
        let collider = &self.physics.colliders[body.colliders()[0]];
        let (bounds, mass) = (collider.shape().compute_local_aabb(), collider.mass_properties());
        let axes = Mat3::from_quat(*body.rotation() * mass.principal_inertia_local_frame);
        let mobility = f32::from(body.is_dynamic());
        let mut pairs = self.physics.narrow_phase.contact_pairs_with(body.colliders()[0]);
        let (centre, rotation) = (body.translation().into(), *body.rotation());
        BodyProxy {
            id,
            shape: collider.shared_shape().clone(),
            half: bounds.mins.abs().max(bounds.maxs.abs()),
            motion: Motion { centre, rotation, velocity: body.linvel(), spin: body.angvel() },
            inverse_mass: mass.inv_mass * mobility,
            inverse_inertia: axes * Mat3::from_diagonal(mass.inv_principal_inertia * mobility) * axes.transpose(),
            friction: collider.friction(),
            is_awake: !body.is_sleeping(),
            is_supported: !body.is_sleeping() && pairs.any(|pair| pair.total_impulse().y != 0.0),
            answer: ProxyResponse::default(),
        }
    }

    /// Adds to a body's velocity and spin, which are returned. This does not keep it from falling asleep.
    fn nudge(&mut self, handle: Handle, [velocity, spin]: [Vec3; 2]) -> [Vec3; 2] {
        let body = &mut self.physics.bodies[handle];
        body.set_linvel(body.linvel() + velocity, false);
        body.set_angvel(body.angvel() + spin, false);
        [body.linvel(), body.angvel()]
    }
}
