"""The Conan 2 recipe. It packages the CMake install, so users get the same targets and checks as from find_package."""
# mypy: disable-error-code="import, misc"

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import collect_libs


class MoveNext(ConanFile):
    name = "movenext"
    description = "C# iterators and Unity coroutines for C++11"
    license = "MIT"
    package_type = "static-library"
    settings = "os", "arch", "compiler", "build_type"
    default_options = {"boost/*:header_only": True}
    exports_sources = "CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "src/*", "tools/gdb/*.py"

    def set_version(self) -> None:
        project = Path(self.recipe_folder, "CMakeLists.txt").read_text(encoding="utf-8")
        self.version = re.findall(r"project\(movenext VERSION (\S+)", project)[0]

    def requirements(self) -> None:
        self.requires("boost/[>=1.74 <2]", transitive_headers=True, libs=False)

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables.update(BUILD_TESTING=False, MOVENEXT_BUILD_EXAMPLES=False)
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()

    def package_info(self) -> None:
        self.cpp_info.libs = sorted(collect_libs(self), reverse=True)  # movenext_save before what it needs
        self.cpp_info.builddirs = ["lib/cmake/movenext"]
        self.cpp_info.set_property("cmake_find_mode", "none")
