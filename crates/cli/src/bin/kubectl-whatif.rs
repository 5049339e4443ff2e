fn main() -> std::process::ExitCode {
    kube_whatif::main("kubectl whatif")
}
