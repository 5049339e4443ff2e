fn main() -> std::process::ExitCode {
    kube_whatif::main("whatif")
}
