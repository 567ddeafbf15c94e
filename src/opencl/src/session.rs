//! A device's context and queue: ours, made on first use, or lent by a client.

use std::ptr::{null, null_mut};
use std::sync::Arc;

use ferrofire_core::{Lock, Result, ensure, error};
use opencl3::command_queue::{
    CL_QUEUE_CONTEXT, CL_QUEUE_DEVICE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROPERTIES, CommandQueue,
    get_command_queue_info, retain_command_queue,
};
use opencl3::context::{Context, context};
use opencl3::device::Device;
use opencl3::event::{Event, release_event};
use opencl3::types::{cl_command_queue, cl_context, cl_device_id, cl_event};

use crate::status::Status;

/// The devices of one platform, and the context that they share.
pub struct Platform {
    devices: Vec<Device>,
    context: Lock<Option<Arc<Context>>>,
}

impl Platform {
    pub fn new(devices: Vec<Device>) -> Self {
        Self { devices, context: Lock::default() }
    }

    pub fn is(&self, context: cl_context) -> bool {
        self.context.lock().as_ref().is_some_and(|own| own.get() == context)
    }

    fn context(&self) -> Result<Arc<Context>> {
        let mut made = self.context.lock();
        if let Some(context) = &*made {
            return Ok(Arc::clone(context));
        }
        let ids: Vec<cl_device_id> = self.devices.iter().map(Device::id).collect();
        let context = Context::from_devices(&ids, &[], None, null_mut()).of("clCreateContext")?;
        Ok(Arc::clone(made.insert(Arc::new(context))))
    }
}

/// It holds one reference to each.
pub struct Session {
    pub queue: CommandQueue,
    pub context: Arc<Context>,
}

impl Session {
    pub fn start(platform: &Platform, device: Device) -> Result<Self> {
        Self::with_new_queue(platform.context()?, device)
    }

    fn with_new_queue(context: Arc<Context>, device: Device) -> Result<Self> {
        // SAFETY: the driver refuses a device that is not one of the context's.
        let queue = unsafe { CommandQueue::create(&context, device.id(), 0) }.of("clCreateCommandQueue")?;
        Ok(Self { queue, context })
    }

    /// # Safety
    /// The handles are live, but `queue` may be null.
    pub unsafe fn borrow(device: Device, lent: cl_context, queue: cl_command_queue) -> Result<Self> {
        let members = context::get_context_info(lent, context::CL_CONTEXT_DEVICES).of("clGetContextInfo")?;
        let is_member = members.to_vec_intptr().contains(&(device.id() as isize));
        ensure!(is_member, Argument, "dev is {:p}, which is not a device of ctx", device.id());
        // SAFETY: the caller's promise. The wrapper releases the reference.
        unsafe { context::retain_context(lent) }.of("clRetainContext")?;
        let context = Arc::new(Context::new(lent, &[device.id()]));
        if queue.is_null() {
            return Self::with_new_queue(context, device);
        }
        let ask = |question| get_command_queue_info(queue, question).of("clGetCommandQueueInfo");
        let home = [ask(CL_QUEUE_CONTEXT)?.to_ptr(), ask(CL_QUEUE_DEVICE)?.to_ptr()];
        ensure!(
            home == [lent as isize, device.id() as isize],
            Argument,
            "que is {queue:p}, which is not of dev and ctx"
        );
        if ask(CL_QUEUE_PROPERTIES)?.to_ulong() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
            return Err(error!(Argument, "que is {queue:p}, which runs commands out of order"));
        }
        // SAFETY: as for the context.
        unsafe { retain_command_queue(queue) }.of("clRetainCommandQueue")?;
        Ok(Self { queue: CommandQueue::new(queue, 3), context })
    }

    /// Queues one command, whose event nobody needs.
    pub fn enqueue(
        &self,
        function: &str,
        command: impl FnOnce(cl_command_queue) -> Result<cl_event, i32>,
    ) -> Result<()> {
        let event = command(self.queue.get()).of(function)?;
        // SAFETY: the command gave us this reference.
        unsafe { release_event(event) }.of("clReleaseEvent")
    }

    pub fn mark(&self) -> Result<Mark> {
        // SAFETY: there is no list to wait for.
        let event = unsafe { opencl3::command_queue::enqueue_marker_with_wait_list(self.queue.get(), 0, null()) };
        let mark = Mark(Event::new(event.of("clEnqueueMarkerWithWaitList")?));
        // Another queue may wait for the event only once this one has been flushed.
        self.queue.flush().of("clFlush").map(|()| mark)
    }

    pub fn wait_for(&self, mark: &Mark) -> Result<()> {
        // Only the host can wait across contexts.
        if mark.0.context().of("clGetEventInfo")? != self.context.get() {
            return mark.0.wait().of("clWaitForEvents");
        }
        // SAFETY: the event is live, and of the queue's context.
        self.enqueue("clEnqueueBarrierWithWaitList", |queue| unsafe {
            opencl3::command_queue::enqueue_barrier_with_wait_list(queue, 1, &mark.0.get())
        })
    }
}

pub struct Mark(Event);

impl ferrofire_core::device::Event for Mark {
    fn block(&self) -> Result<()> {
        self.0.wait().of("clWaitForEvents")
    }
}
