//! Kernels, and their launches: one by one, or several as a graph.

use std::ffi::{c_uint, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cudarc::driver::sys::{
    CUDA_KERNEL_NODE_PARAMS, CUfunction, CUgraph, CUgraphExec, CUgraphNode, CUstream, CUstreamCaptureStatus,
};
use ferrofire_core::Result;
use ferrofire_gpu::{Arguments, Kernel};
use smallvec::SmallVec;

use crate::driver::{Cuda, Handle};
use crate::status::call;

pub struct Function {
    cuda: &'static Cuda,
    function: Handle<CUfunction>,
    image: Vec<u8>,
    has_run: AtomicBool,
}

impl Function {
    pub fn new(cuda: &'static Cuda, function: CUfunction, image: Vec<u8>) -> Self {
        Self { cuda, function: Handle(function), image, has_run: AtomicBool::new(false) }
    }
}

impl Kernel for Function {
    fn image(&self) -> Option<Vec<u8>> {
        Some(self.image.clone())
    }

    fn launch(&self, groups: usize, group_size: usize, arguments: &Arguments) -> Result<()> {
        let (groups, threads) = (groups as c_uint, group_size as c_uint);
        let launch = Launch { function: self.function, groups, threads, arguments: arguments.clone() };
        // Only a first launch can fail for want of memory, and its caller must hear of that.
        if self.has_run.load(Relaxed) {
            return self.cuda.batch.add(self.cuda, launch);
        }
        self.cuda.with_stream(|stream| launch.queue(stream)).inspect(|()| self.has_run.store(true, Relaxed))
    }
}

/// Its arguments match its kernel's parameters. Its methods, and a [`Graph`]'s, need the kernel's context to be current.
pub struct Launch {
    function: Handle<CUfunction>,
    groups: c_uint,
    threads: c_uint,
    arguments: Arguments,
}

impl Launch {
    /// A number for its kernel.
    pub fn kernel(&self) -> usize {
        self.function.0.addr()
    }

    /// Whether it has enough groups to keep the device busy for longer than a launch takes.
    pub fn is_long(&self) -> bool {
        self.groups >= 512
    }

    pub fn queue(&self, stream: CUstream) -> Result<()> {
        let (function, groups, threads) = (self.function.0, self.groups, self.threads);
        // SAFETY: the type's contract, and the driver copies the arguments before it returns.
        self.as_node(|node| unsafe {
            call!(cuLaunchKernel(function, groups, 1, 1, threads, 1, 1, 0, stream, node.kernelParams, null_mut()))
        })
    }

    fn as_node(&self, take: impl FnOnce(&CUDA_KERNEL_NODE_PARAMS) -> Result<()>) -> Result<()> {
        let mut values: SmallVec<[*mut c_void; 32]> =
            self.arguments.iter().map(|value| value.as_ptr().cast_mut().cast()).collect();
        take(&CUDA_KERNEL_NODE_PARAMS {
            func: self.function.0,
            gridDimX: self.groups,
            gridDimY: 1,
            gridDimZ: 1,
            blockDimX: self.threads,
            blockDimY: 1,
            blockDimZ: 1,
            sharedMemBytes: 0,
            kernelParams: values.as_mut_ptr(),
            extra: null_mut(),
            kern: null_mut(),
            ctx: null_mut(),
        })
    }
}

/// Whether a client is making a graph of its own from what the stream is given. That cannot take in ours.
pub fn is_captured(stream: CUstream) -> bool {
    let mut status = CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
    // SAFETY: the stream is live, and the driver writes one status.
    let asked = unsafe { call!(cuStreamIsCapturing(stream, &mut status)) };
    asked.is_err() || status != CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE
}

/// Kernels that run one after another.
pub struct Graph {
    outline: Handle<CUgraph>,
    nodes: Handle<Vec<CUgraphNode>>,
    ready: Handle<CUgraphExec>,
}

impl Graph {
    pub fn new(launches: &[Launch]) -> Result<Self> {
        let mut graph = Self { outline: Handle(null_mut()), nodes: Handle(Vec::new()), ready: Handle(null_mut()) };
        // SAFETY: the launches' contract; and the driver reads at most one node, and writes one handle to each pointer.
        unsafe {
            call!(cuGraphCreate(&mut graph.outline.0, 0))?;
            for launch in launches {
                let (mut node, last) = (null_mut(), graph.nodes.0.last());
                let (after, count) = (last.map_or(std::ptr::null(), std::ptr::from_ref), last.iter().len());
                launch.as_node(|own| call!(cuGraphAddKernelNode_v2(&mut node, graph.outline.0, after, count, own)))?;
                graph.nodes.0.push(node);
            }
            call!(cuGraphInstantiateWithFlags(&mut graph.ready.0, graph.outline.0, 0))?;
        }
        Ok(graph)
    }

    /// The launches are of its kernels, with any sizes and arguments. Those that are queued already keep their own.
    pub fn queue(&mut self, launches: &[Launch], stream: CUstream) -> Result<()> {
        // SAFETY: the launches' contract, and the nodes are the graph's.
        unsafe {
            for (launch, &node) in launches.iter().zip(&self.nodes.0) {
                launch.as_node(|own| call!(cuGraphExecKernelNodeSetParams_v2(self.ready.0, node, own)))?;
            }
            call!(cuGraphLaunch(self.ready.0, stream))
        }
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // SAFETY: the driver refuses a null handle, and keeps a graph until its launches have ended.
        _ = unsafe { [call!(cuGraphExecDestroy(self.ready.0)), call!(cuGraphDestroy(self.outline.0))] };
    }
}
