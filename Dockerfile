# For grading on macOS or Windows. docs/ci.md has the details.
#   docker build -t grader .
#   docker run --rm --network none -v "${PWD}:/host/course" grader grade bpe submissions --out results
FROM python:3.14-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

# The `packages` of your assignments, as in --build-arg PACKAGES="numpy regex".
ARG PACKAGES=""
COPY pyproject.toml README.md LICENSE /engine/
COPY grader /engine/grader
RUN pip install --no-cache-dir /engine $PACKAGES && rm -rf /engine

# Only a process with root's capabilities gets past mode 000, and a student's has none.
# That closes the mount, whatever its own file system would allow.
RUN mkdir --mode=000 /host

ENTRYPOINT ["grader", "platform", "container", "/host/course", "/grading"]
CMD ["--help"]
