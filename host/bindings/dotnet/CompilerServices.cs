namespace System.Runtime.CompilerServices;

// The compiler knows this attribute by name, and .NET Standard 2.1 lacks it.
[AttributeUsage(AttributeTargets.Parameter)]
internal sealed class CallerArgumentExpressionAttribute(string parameterName) : Attribute
{
    public string ParameterName => parameterName;
}
