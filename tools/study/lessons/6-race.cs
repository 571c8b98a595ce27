IEnumerator Download() {
    try {
        yield return new WaitForSeconds(5);
        Debug.Log("done");
    } finally {
        Debug.Log("closed");
    }
}

IEnumerator Load() {
    var download = Download();
    bool done = false;
    IEnumerator Run() {
        yield return download;
        done = true;
    }
    var running = StartCoroutine(Run());
    float limit = Time.time + 1;
    while (!done && Time.time < limit)
        yield return null;
    if (done) yield break;
    StopCoroutine(running);
    (download as IDisposable).Dispose();
    yield return new WaitForSeconds(0.5f);
}
